//! One file for each command, each adding a method to [`Study`](crate::Study).

mod analyse;
mod check;
mod convert;
pub(crate) mod parts;
mod power;
mod replay;
mod serve;
mod simulate;
