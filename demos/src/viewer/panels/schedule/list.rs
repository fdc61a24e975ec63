//! The lines of the schedule: their switches and times, the one that was stepped, and dragging them.

use std::collections::BTreeMap;

use egui::{Id, Rect, Sense, Ui, vec2};

use super::{Editor, Wish, after};
use crate::{
    editor::{Line, LineKind, Outline},
    viewer::{
        meter,
        moves::Call,
        panels::{
            plot::figure,
            style::{self, ACCENT, NORMAL, SMALL, tame, tone},
        },
        session::Session,
    },
};

/// In pixels.
const ROW: f32 = 20.0;
const INDENT: f32 = 12.0;
/// The foot of a `Repeat`, above which a line is dropped into it and below which out of it.
const FOOT: f32 = 10.0;
/// A line that is dragged this near an end of the list scrolls it.
const EDGE: f32 = 20.0;

/// A place where a line can be dropped: its height in the window, and the route that the line would go before.
type Gap = (f32, Vec<usize>);

fn indent(route: &[usize]) -> f32 {
    INDENT * route.len().saturating_sub(2) as f32
}

impl Editor {
    pub(super) fn list(
        &mut self,
        ui: &mut Ui,
        outline: &Outline,
        session: &mut Session,
    ) -> Option<Wish> {
        let times =
            session.player.meter.as_ref().map(|meter| meter.recent_times()).unwrap_or_default();
        let call = session.player.moves.as_ref().and_then(|moves| moves.call.as_ref());
        self.busy.extend(call.and_then(|call| call.line).map(|(name, _)| name));
        let mut list = List { outline, times, call, session, gaps: Vec::new(), switched: None };
        let scrolling = style::scrolling().id_salt("schedule").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            list.members(ui, self, &[]);
            self.drop(ui, &list.gaps)
        });
        list.switched.into_iter().for_each(|name| session.toggle_system(&name));
        scrolling.inner
    }

    /// Shows where the line that is being dragged would go, and sends it there once it is let go.
    fn drop(&mut self, ui: &mut Ui, gaps: &[Gap]) -> Option<Wish> {
        let (route, pointer) = (self.dragged.clone()?, ui.ctx().pointer_latest_pos()?);
        let (visible, is_held) = (ui.clip_rect(), ui.input(|input| input.pointer.any_down()));
        let past = (visible.min.y + EDGE - pointer.y).max(0.0)
            - (pointer.y - visible.max.y + EDGE).max(0.0);
        ui.scroll_with_delta(vec2(0.0, past.clamp(-EDGE, EDGE) / 2.0));
        self.dragged.take_if(|_| !is_held);
        let outside =
            gaps.iter().filter(|(_, to)| to.len() <= route.len() || !to.starts_with(&route));
        let nearest =
            outside.min_by(|a, b| (a.0 - pointer.y).abs().total_cmp(&(b.0 - pointer.y).abs()));
        let (height, to) = nearest.filter(|_| visible.x_range().contains(pointer.x))?;
        ui.painter().hline(
            ui.min_rect().min.x + indent(to)..=ui.min_rect().max.x,
            *height,
            (2.0, ACCENT),
        );
        if is_held {
            return None;
        }
        // Only now, or its settings would have covered the list meanwhile.
        self.chosen = Some(route);
        Some(Wish::Move(to.clone()))
    }
}

/// One drawing of the list.
struct List<'a> {
    outline: &'a Outline,
    session: &'a Session,
    /// Milliseconds a frame. It is empty if the profiler is off.
    times: BTreeMap<meter::Line, f64>,
    /// The one that has just been stepped.
    call: Option<&'a Call>,
    gaps: Vec<Gap>,
    switched: Option<String>,
}

impl List<'_> {
    fn members(&mut self, ui: &mut Ui, editor: &mut Editor, parent: &[usize]) {
        for line in self.outline.members(parent) {
            if !editor.is_listed(self.outline, line, self.session) {
                continue;
            }
            let (route, head) = (&line.route, self.line(ui, editor, line));
            let holds_call = self.outline.within(route).iter().any(|it| self.call_of(it).is_some());
            let is_folded = line.kind == LineKind::Section
                && editor.folded.contains(&line.title)
                && !holds_call;
            if line.kind == LineKind::Section {
                style::triangle(
                    ui,
                    head.left_center() + vec2(indent(route) + 8.0, 0.0),
                    !is_folded,
                );
            }
            if !(matches!(line.kind, LineKind::System(..)) || is_folded) {
                self.gaps.push((head.max.y, [&route[..], &[0]].concat()));
                self.members(ui, editor, route);
            }
            if line.kind == LineKind::Group {
                let (_, foot) = ui.allocate_space(vec2(1.0, FOOT));
                let (x, stroke) =
                    (head.min.x + indent(route) + 5.0, (1.0, ACCENT.gamma_multiply(0.6)));
                ui.painter().vline(x, head.max.y..=foot.center().y, stroke);
                ui.painter().hline(x..=x + 30.0, foot.center().y, stroke);
            }
            // Below the last line of an open section is still within it.
            if line.kind != LineKind::Stage && (line.kind != LineKind::Section || is_folded) {
                self.gaps.push((ui.cursor().top(), after(route)));
            }
        }
    }

    fn call_of(&self, line: &Line) -> Option<&Call> {
        self.call.filter(|call| {
            call.line.is_some_and(|(name, nth)| line.kind == LineKind::System(name, nth))
        })
    }

    /// Returns where it is.
    fn line(&mut self, ui: &mut Ui, editor: &mut Editor, line: &Line) -> Rect {
        let (route, title, left) = (&line.route, tame(&line.title), indent(&line.route));
        let height = if line.kind == LineKind::Stage { ROW + 4.0 } else { ROW };
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
        let row = ui.interact(rect, Id::new(("line", route)), Sense::click_and_drag());
        let is_chosen = editor.chosen.as_ref() == Some(route);
        let now = Some((route.clone(), ui.clip_rect().height()));
        if is_chosen && std::mem::replace(&mut editor.seen, now.clone()) != now {
            ui.scroll_to_rect(rect, None);
        }
        if is_chosen || editor.dragged.as_ref().map_or(row.hovered(), |dragged| dragged == route) {
            ui.painter().rect_filled(rect, 4, tone(if is_chosen { 0.16 } else { 0.07 }));
        }
        let is_on_knob = |width: f32| {
            row.interact_pointer_pos().is_some_and(|at| at.x < rect.min.x + left + width)
        };
        match line.kind {
            LineKind::Stage => {
                style::write(ui, rect, 2.0, &title.to_uppercase(), SMALL, tone(0.55))
            }
            LineKind::Section => style::write(ui, rect, left + 18.0, &title, SMALL, ACCENT),
            LineKind::Group => style::write(ui, rect, left + 2.0, &title, NORMAL, ACCENT),
            LineKind::System(name, nth) => {
                if let Some(time) = self.times.get(&(name, nth)) {
                    let share = time / self.times.values().copied().fold(1e-9, f64::max);
                    let room = rect.shrink2(vec2(0.0, 2.0)).with_min_x(rect.min.x + 28.0 + left);
                    let bar = Rect::from_min_size(room.min, room.size() * vec2(share as f32, 1.0));
                    ui.painter().rect_filled(bar, 3, style::series(6).gamma_multiply(0.3));
                    style::annotate(ui, rect, &format!("{time:.3} ms"));
                }
                let is_on = line.is_on(self.session.player.simulation());
                style::switch(ui, rect, left, is_on);
                let color = tone(if is_on && editor.busy.contains(name) { 0.92 } else { 0.5 });
                style::write(ui, rect, left + 32.0, &title, NORMAL, color);
            }
        }
        if let Some(call) = self.call_of(line) {
            stepped(ui, editor, route, call, rect);
        }
        match line.kind {
            _ if row.drag_started() && route.len() > 1 => {
                editor.dragged = Some(route.clone());
            }
            _ if !row.clicked() => {}
            LineKind::System(name, _) if is_on_knob(28.0) => {
                editor.busy.insert(name);
                self.switched = line.switch(self.session.player.simulation()).map(str::to_owned);
            }
            LineKind::Section if is_on_knob(18.0) => {
                if !editor.folded.remove(&line.title) {
                    editor.folded.insert(line.title.clone());
                }
            }
            _ => editor.chosen = (!is_chosen).then(|| route.clone()),
        }
        rect
    }
}

/// Marks the line that has just run, and says below it how that went.
fn stepped(ui: &mut Ui, editor: &mut Editor, route: &[usize], call: &Call, line: Rect) {
    let (_, note) = ui.allocate_space(vec2(ui.available_width(), ROW - 2.0));
    let residual = call
        .residual
        .map(|residual| format!(", residual {}", figure(residual)))
        .unwrap_or_default();
    let text = format!("pass {} of {}{residual}", call.step.pass() + 1, call.step.passes());
    style::write(ui, note, indent(route) + 32.0, &text, SMALL, style::WARNING);
    ui.painter().rect_stroke(line.union(note), 4, (1.0, style::WARNING), egui::StrokeKind::Inside);
    let now = Some((route.to_vec(), call.step.pass()));
    if std::mem::replace(&mut editor.stepped, now.clone()) != now {
        ui.scroll_to_rect(line.union(note), None);
    }
}
