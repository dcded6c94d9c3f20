//! The pages in real Chromium, used at a person's pace. These tests need `chromedriver`, and one needs `nginx`.

mod driver;
mod layout;
mod people;
mod proxy;
mod taps;
