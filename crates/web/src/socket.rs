//! One tab's connection.
//!
//! The tab sends `{id, call, with}` or `{id, call: "cancel"}`. A call is answered by any number of
//! `{id, update}`, and then by `{id, result}` or `{id, error}`.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tetrarch_core::{Error, Result, StopSignal, to_json};
use tokio::sync::mpsc;

use crate::app::AppState;
use crate::call::{Answer, Call, MAX_FILE_MEGABYTES};

/// Room for a file in Base64.
pub(crate) const MAX_MESSAGE_BYTES: usize = (MAX_FILE_MEGABYTES * 3 / 2) << 20;
const MAX_CALLS: usize = 32;
const MAX_UNSENT: usize = 16;

#[derive(Serialize)]
struct CallRefusal {
    id: u64,
    error: String,
}

#[derive(Deserialize)]
struct Envelope {
    id: u64,
    call: String,
    #[serde(default)]
    with: Value,
}

/// A tab's calls, which all stop when it goes.
#[derive(Default)]
struct Running(HashMap<u64, StopSignal>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.values().for_each(|stop| _ = stop.raise());
    }
}

impl Running {
    fn start(
        &mut self,
        asked: Envelope,
        app: &Arc<AppState>,
        out: &mpsc::Sender<Answer>,
    ) -> Result<()> {
        if asked.call == "cancel" {
            self.0.get(&asked.id).map(StopSignal::raise);
            return Ok(());
        } else if self.0.len() >= MAX_CALLS || self.0.contains_key(&asked.id) {
            return Err(Error::input(format!(
                "a tab may make {MAX_CALLS} different calls at once"
            )));
        }
        let call = Call::new(asked.id, out.clone());
        let stop = call.stop.clone();
        let started = call.start(Arc::clone(app), asked.call, asked.with);
        started.map_err(|error| Error::Failure(format!("the server is too busy: {error}")))?;
        self.0.insert(asked.id, stop);
        Ok(())
    }
}

pub(crate) async fn attend(mut socket: WebSocket, app: Arc<AppState>) {
    let reason = match app.tabs.take() {
        Ok(_place) => converse(&mut socket, &app).await,
        Err(error) => Some(error.to_string()),
    };
    if let Some(reason) = reason {
        let frame = CloseFrame { code: close_code::POLICY, reason: reason.into() };
        socket.send(Message::Close(Some(frame))).await.ok();
    }
}

/// Returns why the tab is sent away, if it has not left by itself.
async fn converse(socket: &mut WebSocket, app: &Arc<AppState>) -> Option<String> {
    let (out, mut answers) = mpsc::channel::<Answer>(MAX_UNSENT);
    let mut running = Running::default();
    loop {
        let text = tokio::select! {
                    Some(answer) = answers.recv() => {
                        if let Some(id) = answer.ends {
         running.0.remove(&id);
        }
                        answer.text
                    }
                    message = socket.recv() => match message? {
                        Ok(Message::Text(text)) => {
                            let Ok(asked) = serde_json::from_str::<Envelope>(&text) else {
                                return Some("that message is no call".to_owned());
                            };
                            let id = asked.id;
                            let Err(error) = running.start(asked, app, &out) else { continue };
                            to_json(&CallRefusal { id, error: error.to_string() }).to_string()
                        }
                        Ok(_) => continue,
                        Err(_) => return Some(format!("a message has at most {} MB", MAX_MESSAGE_BYTES >> 20)),
                    },
                };
        socket.send(Message::Text(text.into())).await.ok()?;
    }
}
