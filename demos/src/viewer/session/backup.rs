//! A copy of the edits that are not saved, in case the program is killed or the machine stops.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use super::Session;
use crate::{editor::Draft, viewer::IS_IN_BROWSER};

/// How long an edit may go without a copy.
const DELAY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Backup {
    file: Option<PathBuf>,
    /// What was last written, or could not be.
    text: Option<Arc<str>>,
    waited: Duration,
}

impl Session {
    /// The folder of the scene's copies, and how their names begin. There the paths in them mean the same.
    fn backup_place(&self) -> (PathBuf, String) {
        let usual = self.usual_path();
        // The folder of a pipe is no place for them.
        let file =
            self.document.path().and_then(|path| self.catalog.registry().files().locate(path).ok());
        let path = file.unwrap_or_else(|| usual.file_name().unwrap_or_default().into());
        let stem = path.file_stem().unwrap_or_default().display();
        (path.parent().unwrap_or(Path::new("")).to_owned(), format!("{stem}.unsaved-"))
    }

    pub(super) fn back_up(&mut self, elapsed: Duration) {
        // A page keeps the text itself, even one that does not load.
        if IS_IN_BROWSER || !self.document.has_text() {
            return self.drop_backups();
        }
        let own = self.document.is_edited().then(|| self.draft().clone());
        for (index, draft) in [own, self.rival_edits().cloned()].into_iter().enumerate() {
            let mut backup = std::mem::take(&mut self.backups[index]);
            match draft {
                Some(draft) => {
                    self.renew_backup(&mut backup, &draft, elapsed);
                    self.backups[index] = backup;
                }
                None => self.remove_backup(backup),
            }
        }
    }

    fn renew_backup(&self, backup: &mut Backup, draft: &Draft, elapsed: Duration) {
        let text = draft.text.source();
        if backup.text.as_ref().is_some_and(|known| Arc::ptr_eq(known, text)) {
            return;
        }
        backup.waited = backup.waited.saturating_add(elapsed);
        if backup.waited < DELAY {
            return;
        }
        let file = backup.file.take().unwrap_or_else(|| {
            let (folder, start) = self.backup_place();
            let (taken, mut names) =
                (self.store.list(&folder), (1..).map(|number| format!("{start}{number}.ron")));
            folder.join(names.find(|name| !taken.contains(name)).unwrap_or_default())
        });
        // A folder that cannot be written is no reason to stop building. Saving will say so.
        self.store.write(&file, &self.document.bytes_of(draft)).ok();
        *backup = Backup { file: Some(file), text: Some(text.clone()), waited: Duration::ZERO };
    }

    pub(super) fn drop_backups(&mut self) {
        std::mem::take(&mut self.backups).into_iter().for_each(|old| self.remove_backup(old));
    }

    /// One that has been saved over or opened is the scene's own file, and stays.
    fn remove_backup(&self, backup: Backup) {
        let locate = |path: &Path| self.catalog.registry().files().locate(path).ok();
        let is_spare = |file: &PathBuf| locate(file) != self.document.path().and_then(locate);
        backup.file.filter(is_spare).iter().for_each(|file| self.store.remove(file));
    }

    /// Says so if an earlier run of the program has left a copy of this scene.
    pub(super) fn point_to_backups(&mut self) {
        let (folder, start) = self.backup_place();
        if let Some(name) =
            self.store.list(&folder).into_iter().rfind(|name| name.starts_with(&start))
        {
            self.inform(format!(
                "Edits that were never saved are in {}",
                folder.join(name).display()
            ));
        }
    }
}
