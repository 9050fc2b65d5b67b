//! Who may be served.
//!
//! Any program on this machine, and any site in its browser, can send a request to 127.0.0.1. The token keeps out
//! those that were not given the address. The host keeps out a site whose name has been pointed here, and the origin
//! one that has come by the address.

use subtle::ConstantTimeEq;

use super::http::{Refusal, Request};
use crate::failure::{BAD_INPUT, Failure, Outcome};

const TOKEN_BYTES: usize = 16;
const HOST_NAMES: [&str; 2] = ["127.0.0.1", "localhost"];
/// A browser leaves it out of a host and an origin.
const DEFAULT_HTTP_PORT: u16 = 80;

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Outcome<Self> {
        let mut random = [0; TOKEN_BYTES];
        getrandom::fill(&mut random)
            .map_err(|error| Failure::new(BAD_INPUT, format!("cannot draw a token: {error}")))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(random)) })
    }

    /// The token is a folder, so that every relative address in the page has it.
    pub fn address(&self) -> String {
        format!("http://{}:{}/{}/", HOST_NAMES[0], self.port, self.token)
    }

    fn is_our_host(&self, host: &str) -> bool {
        let (name, port) =
            host.split_once(':').map_or((host, Ok(DEFAULT_HTTP_PORT)), |(name, port)| (name, port.parse()));
        HOST_NAMES.contains(&name) && port == Ok(self.port)
    }

    /// What a request asks for, from below the token.
    pub fn admit<'a>(&self, request: &'a Request) -> Result<&'a str, Refusal> {
        let host = request.header("host").filter(|host| self.is_our_host(host)).ok_or(Refusal::WRONG_HOST)?;
        if request.has_header("origin") && request.header("origin") != Some(&format!("http://{host}")) {
            return Err(Refusal::WRONG_ORIGIN);
        }
        let path = request.target.split('?').next().unwrap_or_default();
        let (token, rest) = path.strip_prefix('/').and_then(|path| path.split_once('/')).ok_or(Refusal::WRONG_TOKEN)?;
        if token.as_bytes().ct_eq(self.token.as_bytes()).into() { Ok(rest) } else { Err(Refusal::WRONG_TOKEN) }
    }
}
