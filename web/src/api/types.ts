import type { components } from "./schema.gen";

type Schemas = components["schemas"];

export type Amount = Schemas["Amount"];
export type Change = Schemas["Change"];
export type ContainerQoS = Schemas["ContainerQoS"];
export type Finding = Schemas["Finding"];
export type Fix = Schemas["Fix"];
export type PodSecurityLevel = Schemas["PodSecurityLevel"];
export type Problem = Schemas["Problem"];
export type QoS = Schemas["QoS"];
export type QoSClass = Schemas["QoSClass"];
export type Report = Schemas["Report"];
export type Resources = Schemas["Resources"];
export type Result = Schemas["Result"];
export type Sanitized = Schemas["Sanitized"];
export type Severity = Schemas["Severity"];
export type Step = Schemas["Step"];
export type Version = Schemas["Version"];
export type VPARange = Schemas["VPARange"];
