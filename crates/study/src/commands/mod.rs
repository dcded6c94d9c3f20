//! One file for each command, each adding a method to [`Study`](crate::Study).

mod analyse;
mod check;
mod convert;
mod history;
mod init;
mod participants;
pub(crate) mod parts;
mod played;
mod power;
mod replay;
mod serve;
mod session;
mod simulate;
