//! Catalogues and strategies.

mod catalogues;
mod over_http;
mod strategies;
