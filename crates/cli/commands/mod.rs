pub mod analyse;
pub mod check;
pub mod convert;
pub mod participants;
pub mod power;
pub mod replay;
pub mod serve;
pub mod simulate;
