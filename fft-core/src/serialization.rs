//! Stores each type as its string, which is the format that stays readable across releases.

macro_rules! serde_as_string {
    ($($name:ty),+) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                String::deserialize(source)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )+};
}

serde_as_string!(
    crate::ArrayType,
    crate::Descriptor,
    crate::EmbeddedWork,
    crate::Norm,
    crate::OptimizeStrategy,
    crate::Placement,
    crate::PlanKind,
    crate::Precision,
    crate::R2rKind,
    crate::StepBuffer
);
