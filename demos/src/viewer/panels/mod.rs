//! Everything around and over the picture, laid out by egui.

mod bars;
mod fields;
mod floating;
mod icons;
mod inspector;
mod plot;
mod profiler;
mod questions;
mod reveal;
mod schedule;
mod settings;
mod style;
mod toolbar;

use egui::{Context, Order, Pos2, Rect, RichText, SidePanel, TopBottomPanel, Ui, vec2};
use pbd2d::glam::DVec2;

use super::{
    menu::Menu,
    overlays::Overlays,
    session::{Intent, Session},
    workshop::{Cursor, Workshop},
};
use style::{ACCENT, DEEP, NORMAL, SMALL, panel, tame, tone};

const LIST_WIDTH: f32 = 170.0;
const SIDE_WIDTH: f32 = 300.0;
/// Panels give way, the list first, to leave the stage this wide.
const LEAST_STAGE: f32 = 480.0;
/// In a lower window, the bars leave out what they can.
const LOW_WINDOW: f32 = 450.0;
/// In a narrower one, as on a phone, the tools take two rows and the tabs go below the stage.
const SLIM_WINDOW: f32 = 500.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tab {
    Inspect,
    Schedule,
    Overlays,
    Settings,
}

pub struct Panels {
    context: Context,
    /// Where the runs are seen.
    stage: Rect,
    tab: Tab,
    fields: fields::Fields,
    inspector: inspector::Inspector,
    schedule: schedule::Editor,
    profiler: profiler::Profiler,
    questions: questions::Questions,
    /// The session's openings and revision and the workshop's selections, at the last drawing.
    seen: [u64; 3],
    /// The user wants the tabs though the window is narrow.
    insists_on_tabs: bool,
    pub overlays: Overlays,
    /// With the pixel at which it was opened.
    pub menu: Option<(Menu, DVec2)>,
    pub shows_help: bool,
    pub is_hidden: bool,
}

impl Panels {
    pub fn new() -> Self {
        Self {
            context: style::context(),
            stage: Rect::ZERO,
            tab: Tab::Schedule,
            fields: Default::default(),
            inspector: Default::default(),
            schedule: Default::default(),
            profiler: Default::default(),
            questions: Default::default(),
            seen: [0; 3],
            insists_on_tabs: false,
            overlays: Overlays::default(),
            menu: None,
            shows_help: false,
            is_hidden: false,
        }
    }

    pub fn context(&self) -> Context {
        self.context.clone()
    }

    /// One for each run, from left to right.
    pub fn stages(&self, session: &Session) -> Vec<Rect> {
        let (left, right) = self.stage.split_left_right_at_fraction(0.5);
        if session.rival.is_some() { vec![left, right] } else { vec![self.stage] }
    }

    /// Whether the scene shows at this pixel, with nothing over it that takes clicks.
    pub fn is_on_stage(&self, pixel: DVec2) -> bool {
        let pixel = Pos2::new(pixel.x as f32, pixel.y as f32);
        let layer = self.context.layer_id_at(pixel);
        self.stage.contains(pixel) && layer.is_none_or(|layer| layer.order == Order::Background)
    }

    pub fn is_typing(&self) -> bool {
        self.context.wants_keyboard_input()
    }

    /// Closes the bond menu and the help, and returns whether they or a menu of egui's were open.
    pub fn dismiss(&mut self) -> bool {
        let layers = self.context.memory(|memory| memory.areas().visible_layer_ids());
        let has_popup = layers.iter().any(|layer| layer.order == Order::Foreground);
        has_popup | self.menu.take().is_some() | std::mem::take(&mut self.shows_help)
    }

    /// Adds the panels to the context's present pass, and does what the user asks of them.
    pub fn show(&mut self, session: &mut Session, workshop: &mut Workshop, cursor: Cursor) {
        let now = [session.openings, session.revision, workshop.selections];
        let seen = std::mem::replace(&mut self.seen, now);
        let [is_opened, is_revised, is_selected] = [0, 1, 2].map(|at| seen[at] != now[at]);
        if is_opened {
            self.schedule = Default::default();
        }
        if is_opened || is_selected {
            (self.inspector, self.fields.refusal) = Default::default();
        }
        if is_selected || is_opened && session.current.is_none() {
            self.tab = Tab::Inspect;
        }
        self.menu.take_if(|_| is_revised);

        let context = &self.context();
        if !self.is_hidden {
            self.surround(context, session, workshop, cursor);
        }
        self.stage = context.available_rect();
        let mut taken = 0.0;
        if !self.is_hidden {
            taken = toolbar::options(context, self.stage, workshop);
            reveal::legend(context, self.stage, session, &self.overlays);
        }
        let below = self.stage.with_min_y(self.stage.min.y + taken);
        floating::rivals(context, &self.stages(session), taken, session);
        floating::messages(context, below, session, workshop);
        self.menu.take_if(|(menu, at)| floating::menu(context, menu, *at, session));
        if self.shows_help {
            floating::help(context);
        }
        self.questions.show(context, session);
    }

    fn surround(
        &mut self,
        context: &Context,
        session: &mut Session,
        workshop: &mut Workshop,
        cursor: Cursor,
    ) {
        let screen = context.screen_rect().size();
        let (spare, is_low) = (screen.x - LEAST_STAGE, screen.y < LOW_WINDOW);
        let is_slim = screen.x < SLIM_WINDOW && !is_low;
        let tabs = (spare < SIDE_WIDTH).then_some(&mut self.insists_on_tabs);
        let heading = TopBottomPanel::top("heading").frame(panel(DEEP, 10, 6));
        heading
            .show_separator_line(false)
            .show(context, |ui| bars::heading(ui, session, &mut self.shows_help, tabs));
        let tools = TopBottomPanel::top("tools").frame(panel(tone(0.0), 6, 3));
        tools.show(context, |ui| toolbar::show(ui, session, workshop, is_low, is_slim));
        if session.player.meter.is_some() {
            let plots = TopBottomPanel::bottom("profiler")
                .exact_height((screen.y * 0.25).clamp(100.0, 220.0));
            plots
                .frame(panel(tone(0.0), 10, 4))
                .show(context, |ui| self.profiler.show(ui, session));
        }
        let transport = TopBottomPanel::bottom("transport").frame(panel(
            tone(0.0),
            10,
            if is_low { 3 } else { 8 },
        ));
        transport.show(context, |ui| bars::transport(ui, session));

        if spare >= SIDE_WIDTH + LIST_WIDTH {
            let list = SidePanel::left("scenes").exact_width(LIST_WIDTH).resizable(false);
            list.frame(panel(DEEP, 8, 8)).show(context, |ui| scenes(ui, session));
        }
        let has_tabs_below = is_slim && self.insists_on_tabs;
        if has_tabs_below {
            let side = TopBottomPanel::bottom("tabs")
                .exact_height(context.available_rect().height() * 0.6);
            side.frame(panel(tone(0.0), 10, 0))
                .show(context, |ui| self.side(ui, session, workshop, cursor));
        } else if spare >= SIDE_WIDTH || self.insists_on_tabs {
            let side = SidePanel::right("side").exact_width(SIDE_WIDTH).resizable(false);
            side.frame(panel(tone(0.0), 10, 0))
                .show(context, |ui| self.side(ui, session, workshop, cursor));
        }
        let caption = tame(session.player.scene.caption());
        if !caption.is_empty() && !is_low && !has_tabs_below {
            let bar = TopBottomPanel::top("caption").frame(panel(tone(0.0), 12, 6));
            bar.show(context, |ui| ui.label(RichText::new(caption).color(tone(0.72))));
        }
    }

    fn side(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        workshop: &mut Workshop,
        cursor: Cursor,
    ) {
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            for tab in [Tab::Inspect, Tab::Schedule, Tab::Overlays, Tab::Settings] {
                ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"));
            }
        });
        ui.add_space(2.0);
        settings::warnings(ui, session);
        match self.tab {
            Tab::Inspect => self.inspector.show(ui, &mut self.fields, session, workshop, cursor),
            Tab::Schedule => self.schedule.show(ui, &mut self.fields, session),
            Tab::Overlays => reveal::show(ui, session.player.simulation(), &mut self.overlays),
            Tab::Settings => settings::show(ui, &mut self.fields, session),
        }
    }
}

fn scenes(ui: &mut Ui, session: &mut Session) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut clicked = None;
    style::scrolling().show(ui, |ui| {
        for (index, entry) in session.entries.iter().enumerate() {
            if index == 0 || session.entries[index - 1].subject != entry.subject {
                ui.add_space(if index == 0 { 0.0 } else { 8.0 });
                let (_, heading) = ui.allocate_space(vec2(ui.available_width(), 20.0));
                style::write(ui, heading, 2.0, entry.subject, SMALL, tone(0.55));
            }
            let is_current = Some(index) == session.current;
            let row = style::row(ui, 24.0, is_current);
            let color = if is_current { ACCENT } else { tone(0.85) };
            style::write(ui, row.rect, 10.0, &entry.label, NORMAL, color);
            clicked = row.clicked().then(|| entry.scene.clone()).or(clicked.take());
            let shown = ui.data_mut(|data| data.get_temp(egui::Id::new("shown scene")));
            if is_current && shown != Some(index) {
                row.scroll_to_me(None);
                ui.data_mut(|data| data.insert_temp(egui::Id::new("shown scene"), index));
            }
        }
    });
    clicked.into_iter().for_each(|scene| session.request(Intent::Open(scene)));
}
