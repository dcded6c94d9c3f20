//! Catalogues and strategies.

mod catalogues;
