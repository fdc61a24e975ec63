//! A second run of the same scene, which keeps its tuning while the document's is edited.

use pbd2d::Result;

use super::{Player, Session};
use crate::editor::{Draft, Tuning};

/// What the edit is called that trades the two tunings.
const SWAP: &str = "swapping the sides";

pub struct Rival {
    pub tuning: Tuning,
    pub player: Player,
    /// A text that has this tuning as it was written.
    draft: Draft,
    /// Its tuning is not one that the file has had.
    is_edited: bool,
}

impl Rival {
    fn new(draft: &Draft, saved: &Draft, player: Player) -> Self {
        let tuning = draft.tuning();
        Self { is_edited: tuning != saved.tuning(), tuning, player, draft: draft.clone() }
    }

    pub(super) fn note_saved(&mut self, saved: &Draft) {
        self.is_edited &= self.tuning != saved.tuning();
    }
}

impl Session {
    /// Puts a second run with the present tuning beside the first, or takes it away.
    pub fn toggle_rival(&mut self) {
        if self.rival.take().is_none() {
            let player = self.build(self.draft());
            let player = self.complain(player);
            self.rival =
                player.map(|player| Rival::new(self.draft(), self.document.saved(), player));
            self.run_anew();
        }
    }

    /// Lets the two runs trade their tunings, so that the other one is edited and saved.
    pub fn swap_rival(&mut self) {
        if let Some(other) = self.rival.as_ref().map(|rival| rival.draft.clone()) {
            self.try_edit(SWAP, |draft, _| draft.retune(&other.tuning(), &other));
        }
    }

    /// Gives it the tuning from `before`, if the edit that has been made, undone or redone has taken its own.
    pub(super) fn finish_swap(&mut self, label: &str, before: &Draft) {
        let own = self.document.draft();
        if let Some(old) = self.rival.take_if(|rival| label == SWAP && rival.tuning == own.tuning())
        {
            self.rival = Some(Rival::new(before, self.document.saved(), old.player));
        }
    }

    /// Starts it again from the present text. If that does not load, it is taken away.
    pub(super) fn renew_rival(&mut self) -> Result<()> {
        if let Some(old) = self.rival.take() {
            let mut draft = self.draft().clone();
            draft.retune(&old.tuning, &old.draft)?;
            self.rival = Some(Rival { player: self.build(&draft)?, draft, ..old });
        }
        Ok(())
    }

    /// Its text, if that has edits which neither the file nor the document has.
    pub(super) fn rival_edits(&self) -> Option<&Draft> {
        let rival = self.rival.as_ref().filter(|rival| rival.is_edited)?;
        (rival.tuning != self.draft().tuning()).then_some(&rival.draft)
    }
}
