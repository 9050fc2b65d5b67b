//! The files of rpent's page, built into the command so that `rpent serve` needs nothing else.

/// One of the page's files.
pub struct File {
    /// Its `Content-Type`.
    pub media_type: &'static str,
    /// All of them are text.
    pub text: &'static str,
}

macro_rules! files {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("page/", $path)))),*] };
}

/// Every file that a browser asks for. The browser tests fail if one is missing.
const FILES: &[(&str, &str)] = files![
    "clipboard.js",
    "connection.js",
    "controls.css",
    "dom.js",
    "engine.js",
    "gliding.js",
    "icons.svg",
    "index.html",
    "keeping.js",
    "keys.js",
    "layout.css",
    "link.js",
    "logo.svg",
    "main.js",
    "notices.js",
    "numbers.js",
    "painting.js",
    "panels.css",
    "panels/chart.js",
    "panels/earlier.js",
    "panels/gallery.js",
    "panels/identify.js",
    "panels/learn.js",
    "panels/open.js",
    "panels/rule.js",
    "panels/save.js",
    "panels/tabs.js",
    "pointer.js",
    "session.js",
    "spots.js",
    "stage.js",
    "storage.js",
    "strobe.js",
    "studio.js",
    "theme.js",
    "tools.js",
    "transport.js",
    "wire.js",
    "working.js",
];

/// The file at a path from the page's own folder. No path reaches the disk.
pub fn file(path: &str) -> Option<File> {
    let path = if path.is_empty() { "index.html" } else { path };
    let &(_, text) = FILES.iter().find(|(known, _)| *known == path)?;
    let media_type = match path.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some(File { media_type, text })
}
