//! Between a parameter's text and a TOML value.

use toml_edit::Value;

/// A number, a string, a flag or a list of strings, as it would be typed on the command line.
pub(super) fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.value().clone()),
        Value::Integer(number) => Some(number.value().to_string()),
        Value::Float(number) => Some(number.value().to_string()),
        Value::Boolean(flag) => Some(flag.value().to_string()),
        Value::Array(items) => Some(items.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join(", ")),
        Value::Datetime(_) | Value::InlineTable(_) => None,
    }
}

/// A bare number or flag where that reads back as the very same text, and otherwise a string.
pub(super) fn value_of(text: &str) -> Value {
    let bare = text.parse().ok().filter(|value: &Value| !value.is_str() && text_of(value).as_deref() == Some(text));
    bare.unwrap_or_else(|| text.into())
}
