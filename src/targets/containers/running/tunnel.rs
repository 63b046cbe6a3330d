//! The gate's end of a tunnel from the containers to one of its servers. `relay.cjs` is the other.
//!
//! The containers could not call the gate themselves: a loopback port is out of their reach, any
//! other is open to the neighbours, and the way to the host differs from engine to engine.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::TcpStream;
use tokio::task::JoinSet;

const REDIAL_AFTER: Duration = Duration::from_millis(200);

/// Keeps one connection waiting at `relay`, and passes each caller that it is given to `server`.
pub async fn keep_open(relay: SocketAddr, key: String, server: SocketAddr) {
    let mut calls = JoinSet::new();
    loop {
        match next_caller(relay, &key).await {
            Ok(mut caller) => {
                calls.spawn(async move {
                    let mut server = connect(server).await?;
                    copy_bidirectional(&mut caller, &mut server).await
                });
            }
            // A relay that is gone for good is reported as a dead container.
            Err(_) => tokio::time::sleep(REDIAL_AFTER).await,
        }
        while calls.try_join_next().is_some() {}
    }
}

/// Shows the key, and waits for the byte with which the relay announces a caller.
async fn next_caller(relay: SocketAddr, key: &str) -> io::Result<TcpStream> {
    let mut spare = connect(relay).await?;
    spare.write_all(key.as_bytes()).await?;
    spare.read_u8().await?;
    Ok(spare)
}

async fn connect(address: SocketAddr) -> io::Result<TcpStream> {
    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

#[cfg(test)]
mod tests {
    use axum::Router;
    use axum::body::Bytes;
    use futures_util::future::join_all;
    use serde_json::json;
    use tokio::process::Command;

    use super::*;
    use crate::net::{self, Server};
    use crate::targets::containers::parts::RELAY_SCRIPT;

    #[tokio::test]
    #[ignore = "runs the relay, which needs Node.js"]
    async fn the_relay_carries_calls_both_ways_and_only_for_the_key() {
        let echo = Router::new().fallback(async |body: Bytes| body);
        let echo = Server::bind(net::loopback(0), echo).await.unwrap();
        let free = [(); 3].map(|()| std::net::TcpListener::bind(net::loopback(0)).unwrap());
        let [inward, outward, dial] = free.map(|listener| listener.local_addr().unwrap());
        let routes = json!({
            "listen": "127.0.0.1",
            "key": "right",
            "inward": [{"port": inward.port(), "to": echo.url()}],
            "outward": [{"port": outward.port(), "dial": dial.port()}],
        });
        let mut node = Command::new("node");
        node.args(["-e", RELAY_SCRIPT])
            .env("RELAY_ROUTES", routes.to_string());
        let _relay = node.kill_on_drop(true).spawn().unwrap();

        let checks = async {
            while connect(dial).await.is_err() {
                tokio::time::sleep(REDIAL_AFTER).await;
            }
            assert!(next_caller(dial, "wrong").await.is_err());
            // Neither a spare nor a caller that has left may be paired with one that has not.
            connect(dial)
                .await
                .unwrap()
                .write_all(b"right")
                .await
                .unwrap();
            tokio::time::sleep(REDIAL_AFTER).await;
            drop(connect(outward).await.unwrap());

            tokio::spawn(keep_open(dial, "right".into(), echo.address));
            let client = net::local_client();
            let calls = (0..40u8).map(async |number| {
                let to = [inward, outward][usize::from(number % 2)];
                let body = [number].repeat(300_000);
                let sent = client
                    .post(format!("http://{to}"))
                    .body(body.clone())
                    .send()
                    .await;
                assert!(sent.unwrap().bytes().await.unwrap() == body);
            });
            join_all(calls).await;
        };
        tokio::time::timeout(Duration::from_secs(60), checks)
            .await
            .unwrap();
    }
}
