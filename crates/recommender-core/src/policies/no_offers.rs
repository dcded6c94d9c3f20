//! The selector that offers nothing, so that the user has unit critiques alone.

use crate::Policy;
use crate::policy::Method;

pub(crate) const NONE: Method = Method::new("none", |_| Box::new(NoOffers));

struct NoOffers;

impl Policy for NoOffers {}
