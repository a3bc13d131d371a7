import type { components } from "./schema.gen";

type Schemas = components["schemas"];

export type Amount = Schemas["Amount"];
export type ApplyWay = Schemas["ApplyWay"];
export type Change = Schemas["Change"];
export type ContainerQoS = Schemas["ContainerQoS"];
export type Finding = Schemas["Finding"];
export type PodSecurityLevel = Schemas["PodSecurityLevel"];
export type QoS = Schemas["QoS"];
export type QoSClass = Schemas["QoSClass"];
export type QoSTotal = Schemas["QoSTotal"];
export type Report = Schemas["Report"];
export type Resources = Schemas["Resources"];
export type Result = Schemas["Result"];
export type Role = Schemas["Role"];
export type Sanitized = Schemas["Sanitized"];
export type Severity = Schemas["Severity"];
export type Skipped = Schemas["Skipped"];
export type Step = Schemas["Step"];
export type Version = Schemas["Version"];
export type VPARange = Schemas["VPARange"];
