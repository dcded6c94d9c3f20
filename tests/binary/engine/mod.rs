//! Catalogues and strategies.

mod catalogues;
mod strategies;
