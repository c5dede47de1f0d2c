//! What an old-object sample says of its object: its type, and the field that keeps it alive.

use super::chunk::Value;
use crate::import::library::is_java;

/// The JVM leaves the middle out of a chain of over 200 references.
const REFERENCES: usize = 256;

/// `byte[]` for `[B`, and `java.util.Map[]` for `[Ljava/util/Map;`.
pub(super) fn type_name(object: Value<'_>) -> Option<String> {
    let descriptor = object.get("type")?.text("name")?.replace('/', ".");
    let element = descriptor.trim_start_matches('[');
    let dimensions = descriptor.len() - element.len();
    let name = match element {
        _ if dimensions == 0 => element,
        "B" => "byte",
        "C" => "char",
        "D" => "double",
        "F" => "float",
        "I" => "int",
        "J" => "long",
        "S" => "short",
        "Z" => "boolean",
        _ => element.strip_prefix('L')?.strip_suffix(';')?,
    };
    Some(name.to_owned() + &"[]".repeat(dimensions))
}

/// The first static field on the way to the root, or else the last field of the program's own
/// classes. The way is recorded only with `path-to-gc-roots=true`.
pub(super) fn holder(object: Value<'_>) -> Option<String> {
    let (mut reference, mut own_field) = (object.get("referrer"), None);
    for _ in 0..REFERENCES {
        let Some((link, owner)) = reference.and_then(|it| Some((it, it.get("object")?))) else {
            break;
        };
        reference = owner.get("referrer");
        let field = link.get("field").and_then(|field| field.text("name"));
        let Some((class, field)) = type_name(owner).zip(field) else { continue };
        if class == "java.lang.Class" {
            // Other descriptions, such as a thread's name, are private.
            let described = owner.text("description").unwrap_or_default();
            let class = described.strip_prefix("Class Name: ").map(|it| it.replace('/', "."));
            let is_own = |class: &String| !is_java(class) || own_field.is_none();
            return class.filter(is_own).map(|class| format!("{class}.{field}")).or(own_field);
        }
        if !is_java(&class) {
            own_field = Some(format!("{class}.{field}"));
        }
    }
    own_field
}
