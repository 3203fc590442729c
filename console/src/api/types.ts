import type { components } from "./schema";

type Schemas = components["schemas"];

export type ActivitySlice = Schemas["Activity"];
export type Draft = Schemas["Draft"];
export type DraftEdit = Schemas["DraftEdit"];
export type ExternalTask = Schemas["ExternalTask"];
export type Flow = Schemas["Flow"];
export type FlowMetrics = Schemas["FlowMetrics"];
export type FlowVersion = Schemas["FlowVersion"];
export type HeldWork = Schemas["HeldWork"];
export type HistoryEvent = Schemas["HistoryEvent"];
export type Impact = Schemas["PreviewImpact"];
export type Incident = Schemas["Incident"];
export type IncidentCause = Schemas["IncidentCause"];
export type InFlight = Schemas["InFlight"];
export type Instance = Schemas["Instance"];
export type InstanceSearch = Schemas["InstanceSearch"];
export type KeptEvent = Schemas["EventsKept"];
export type ParkedEvent = Schemas["ParkedEvent"];
export type Previewed = Schemas["Previewed"];
export type Problem = Schemas["Problem"];
export type ProblemDocument = Schemas["ProblemDocument"];
export type Published = Schemas["Published"];
export type Role = Schemas["Role"];
export type Rollout = Schemas["Rollout"];
export type Throttle = Schemas["Throttle"];
export type Wait = Schemas["Wait"];
