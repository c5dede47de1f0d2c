//! openj9
