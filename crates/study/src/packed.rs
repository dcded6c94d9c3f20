//! A study without its log, in a form that can go to another machine.

use critlab_tables::Source;
use serde_json::Value;

use crate::{Error, Input, Request, Result, Study, config};

/// The settings as JSON, and the setting, name and bytes of each other input. Python pickles plain tuples.
pub type Packed = (String, Vec<(String, String, Vec<u8>)>);

impl Study {
    pub fn pack(&self) -> Result<Packed> {
        let mut given = self.given.clone();
        let mut inputs = Vec::new();
        for (setting, sources) in config::PATHS.into_iter().zip([self.catalogue.as_slice(), &self.joins, &self.history])
        {
            given.remove(setting);
            for source in sources {
                inputs.push((setting.into(), source.name.clone(), source.to_bytes()?));
            }
        }
        Ok((Value::Object(given).to_string(), inputs))
    }

    /// The same study of another log. It looks for no file.
    pub fn unpack((settings, inputs): Packed, log: Input) -> Result<Self> {
        let [mut catalogue, joins, history] = config::PATHS.map(|wanted| {
            let of_setting = inputs.iter().filter(|(setting, ..)| setting == wanted);
            of_setting.map(|(_, name, bytes)| Input::Source(Source::bytes(name, bytes.clone()))).collect::<Vec<_>>()
        });
        let options = serde_json::from_str(&settings).map_err(|error| Error::Usage(error.to_string()))?;
        let catalogue = catalogue.pop();
        Self::open(Request {
            logs: vec![log],
            catalogue,
            joins,
            history,
            options,
            config: None,
            default_config: Some(""),
        })
    }
}
