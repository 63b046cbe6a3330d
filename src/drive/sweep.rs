//! A sweep: each call that reads the journey's rows, in its own project and then in the second.

use std::time::Instant;

use super::client;
use super::conversation::{Kept, OpenConversation};
use crate::input::journey::{Key, Sweep};
use crate::input::openapi;
use crate::transcript::{Exchange, Sent, Swept};

impl OpenConversation<'_> {
    pub(super) async fn sweep(&mut self, act: usize, sweep: &Sweep, mut kept: Kept) -> bool {
        let project = &self.driver.project;
        let reads = match project.document().await {
            Ok(document) => document.reads(&sweep.ids_with(&self.values)),
            Err(why) => return self.halt(format!("no {} to follow: {why}", openapi::PATH)),
        };
        if reads.is_empty() {
            return self.halt(format!("no route of {} takes these ids", openapi::PATH));
        }
        for key in [None, Some(Key::SecondProject)] {
            for read in &reads {
                if project.client.stop.is_cancelled()
                    || self.time_left().is_some_and(|it| it.is_zero())
                {
                    return self.halt("the sweep was cut short".into());
                }
                let started = Instant::now();
                let request = project.request(&read.call, read.body.as_ref(), key);
                let response = client::send_unless_it_streams(request).await;
                self.record.exchanges.push(Exchange {
                    act,
                    sent: Sent::Request {
                        method: read.call.method.clone(),
                        path: read.call.path.clone(),
                        body: read.body.clone(),
                        in_second_project: key.is_some(),
                        swept: Some(Swept {
                            route: read.route.clone(),
                            by: read.by.clone(),
                            finds: read.finds.clone(),
                        }),
                    },
                    response,
                    kept: std::mem::take(&mut kept),
                    millis: started.elapsed().as_millis() as u64,
                });
            }
        }
        true
    }
}
