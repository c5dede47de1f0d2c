//! spidermonkey
