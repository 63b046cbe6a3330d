//! A target that is ready for trials, and how it is taken down.

use futures_util::future::join;

use super::TestProject;
use super::signals::{self, OVERDUE, REMOVAL_GRACE};
use crate::drive::account::Account;
use crate::input::cells::Cell;
use crate::report::NotRun;
use crate::targets::Started;

/// `Setup` fills it in part by part, so that whatever was made is also removed.
#[derive(Default)]
pub struct ReadyTarget {
    pub(super) started: Option<Started>,
    pub(super) account: Option<Account>,
    pub(super) test_project: Option<TestProject>,
    /// Why nothing can run.
    pub(super) failure: Option<NotRun>,
}

/// What is left to say when a target has been taken down.
#[derive(Default)]
pub struct Closing {
    pub conversations: usize,
    pub notices: Vec<String>,
    /// These keep the run from passing.
    pub troubles: Vec<String>,
}

impl ReadyTarget {
    /// The project, or why `cell` cannot run on it.
    pub fn test_project(&self, cell: &Cell) -> Result<&TestProject, &str> {
        if let Some(failure) = self.failure(cell) {
            return Err(&failure.reason);
        }
        self.test_project
            .as_ref()
            .ok_or("the target was not started")
    }

    /// What becomes of the trials of `cell`, if it cannot run.
    pub fn failure(&self, cell: &Cell) -> Option<&NotRun> {
        let of_the_project = || self.test_project.as_ref()?.failure(cell);
        self.failure.as_ref().or_else(of_the_project)
    }

    /// See [`Started::loss`].
    pub async fn loss(&self, suspected: bool) -> Option<String> {
        self.started.as_ref()?.loss(suspected).await
    }

    /// How many fresh conversations it has started.
    pub fn conversations(&self) -> usize {
        self.test_project.as_ref().map_or(0, TestProject::sessions)
    }

    pub async fn close(&mut self, failed: bool) -> Closing {
        let mut closing = Closing {
            conversations: self.conversations(),
            ..Closing::default()
        };
        // A target that is lost is removed whole, with all that the run put in it.
        if self.loss(false).await.is_none() {
            closing.notices = self.clean_up(failed).await;
            let loss = self.test_project.as_ref().and_then(|it| it.operator.loss());
            closing.troubles.extend(loss.map(|it| it.reason.clone()));
        }
        (self.test_project, self.account) = (None, None);
        if let Some(started) = self.started.take() {
            closing.troubles.extend(started.stop().await);
        }
        closing
    }

    /// Returns what the user should know is left.
    async fn clean_up(&self, failed: bool) -> Vec<String> {
        let (mut notices, mut left, mut keep) = (Vec::new(), Vec::new(), false);
        if let Some(test_project) = &self.test_project {
            keep = failed && test_project.keep_on_failure;
            match self.account.as_ref().map(Account::open_emails) {
                None => left = test_project.close().await,
                Some(emails) if keep => {
                    for (email, project) in emails.iter().zip(test_project.projects()) {
                        let id = &project.id;
                        notices.push(format!("kept the account {email}, with the project {id}"));
                    }
                    left = test_project.close().await;
                }
                // The account takes along whatever else could not be removed.
                Some(_) => {
                    let (_, traces) =
                        join(test_project.close(), test_project.remove_traces()).await;
                    left.extend(traces.err());
                }
            }
        }
        left.extend(self.close_account(keep).await);
        for why in left {
            notices.push(format!("could not remove {why}"));
        }
        notices
    }

    async fn close_account(&self, keep: bool) -> Vec<String> {
        let (Some(account), Some(started)) = (&self.account, &self.started) else {
            return Vec::new();
        };
        let left = signals::within_grace(&started.halt, REMOVAL_GRACE, account.close(keep)).await;
        let emails = account.emails().join(" or ");
        left.unwrap_or_else(|| vec![format!("the account {emails}: {OVERDUE}")])
    }
}
