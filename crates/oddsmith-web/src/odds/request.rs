//! What the page can ask for.

use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::JsError;

use crate::field;

/// What to work out.
#[derive(Deserialize, Tsify)]
pub struct Question {
    pub(super) program: String,
    pub(super) method: Method,
}

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum Method {
    Rounded,
    Exact,
    Simulated { rolls: u64, seed: String },
}

/// How to show it.
#[derive(Deserialize, Tsify)]
pub struct Layout {
    pub(super) view: View,
    pub(super) transpose: bool,
}

#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub(super) enum View {
    Normal,
    AtLeast,
    AtMost,
    Summary,
}

/// How to save it. Each name is also the file's extension.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum FileFormat {
    Csv,
    Json,
    Svg,
}

impl TryFrom<Method> for oddsmith_lang::Method {
    type Error = JsError;

    fn try_from(method: Method) -> Result<Self, JsError> {
        Ok(match method {
            Method::Rounded => Self::Rounded,
            Method::Exact => Self::Exact,
            Method::Simulated { rolls, seed } => {
                Self::Simulated { rolls, seed: field::seed(&seed)? }
            }
        })
    }
}

impl From<View> for oddsmith_report::View {
    fn from(view: View) -> Self {
        match view {
            View::Normal => Self::Normal,
            View::AtLeast => Self::AtLeast,
            View::AtMost => Self::AtMost,
            View::Summary => Self::Summary,
        }
    }
}

impl From<FileFormat> for oddsmith_report::Format {
    fn from(format: FileFormat) -> Self {
        match format {
            FileFormat::Csv => Self::Csv,
            FileFormat::Json => Self::Json,
            FileFormat::Svg => Self::Svg,
        }
    }
}
