// Every field of the model, and which kinds have it. Forms, tables and the history are made from this.
import type { Item, Kind } from "../../api/estate";
import { criticalityWords, doorWords, sensitivityWords, tenancyWords } from "../../i18n/vocabulary";
import { answerWords, flagWords, threatStatusWords } from "./fieldWords";
import { kindIcons, type ModelKind } from "./kinds";

/** What a field may name: items of a kind, or something from outside the model. */
export type Source =
  Kind | "service" | "known-vendor" | "stack" | "component" | "program" | "bare-metal" | "list";

export type Control =
  | { type: "text"; suggestions?: readonly string[] }
  | { type: "notes" | "date" | "count" | "loss" }
  /** `otherwise` is what it means when it is left out. The keys `true` and `false` are booleans. */
  | { type: "choice"; words: Record<string, string>; otherwise?: string }
  | { type: "one"; among: readonly Source[]; isRequired?: true }
  /** With `mayLack`, the item's `incomplete` may name it. */
  | { type: "many"; among: readonly Source[]; mayLack?: true }
  /** With no `among` its keys are any text, and with no `words` its values are. */
  | { type: "map"; among?: readonly Source[]; words?: Record<string, string> };

const VENDORS = ["vendor", "known-vendor"] as const;
const ENDS = ["workload", "data", "actor", "zone"] as const;
const STRIDE = [
  "Spoofing",
  "Tampering",
  "Repudiation",
  "Information disclosure",
  "Denial of service",
  "Elevation of privilege",
];

const table = {
  name: { type: "text" },
  owner: { type: "text" },
  notes: { type: "notes" },
  extra: { type: "map" },
  zone: { type: "one", among: ["zone"] },
  vendor: { type: "one", among: VENDORS },
  incomplete: { type: "many", among: ["list"] },

  platform: { type: "one", among: ["platform", "service"], isRequired: true },
  untrusted_code: { type: "choice", words: answerWords, otherwise: "false" },
  handles: { type: "many", among: ["data"], mayLack: true },
  holds: { type: "many", among: ["credential"], mayLack: true },
  uses: { type: "many", among: ["credential"], mayLack: true },
  also_on: { type: "many", among: ["platform"] },
  depends_on: { type: "many", among: ["workload"], mayLack: true },
  provisional: { type: "choice", words: flagWords, otherwise: "false" },
  outage_loss: { type: "loss" },

  sensitivity: { type: "choice", words: sensitivityWords, otherwise: "internal" },
  encrypted_with: { type: "one", among: ["credential"] },
  records: { type: "count" },
  loss: { type: "loss" },

  grants: { type: "many", among: ["data", "workload", "credential"], mayLack: true },
  lifetime: { type: "text", suggestions: ["15m", "1h", "12h", "90d", "never"] },
  rotated: { type: "date" },

  service: { type: "one", among: ["service"] },
  stack: { type: "one", among: ["stack"] },
  tenancy: { type: "choice", words: tenancyWords },
  runs_on: { type: "one", among: ["bare-metal", "platform", "service"] },
  host: { type: "text" },
  versions: { type: "map", among: ["program"] },
  doors: { type: "map", among: ["component"], words: doorWords },

  within: { type: "one", among: ["zone"] },

  from: { type: "one", among: ENDS, isRequired: true },
  to: { type: "one", among: ENDS, isRequired: true },
  data: { type: "many", among: ["data"] },
  protocol: { type: "text", suggestions: ["HTTPS", "HTTP", "gRPC", "SSH", "SFTP", "PostgreSQL"] },
  encrypted: { type: "choice", words: flagWords },
  crosses: { type: "many", among: ["zone"] },

  criticality: { type: "choice", words: criticalityWords },
  contact: { type: "text" },
  sub_processors: { type: "many", among: VENDORS },
  reviewed: { type: "date" },
  renewal: { type: "date" },
  clause: { type: "text" },
  offers_dedicated: { type: "choice", words: flagWords },

  about: { type: "many", among: Object.keys(kindIcons) as Kind[] },
  category: { type: "text", suggestions: STRIDE },
  severity: { type: "text" },
  status: { type: "choice", words: threatStatusWords, otherwise: "open" },
  mitigation: { type: "notes" },

  location: { type: "text" },
  date: { type: "date" },
} satisfies Record<string, Control>;

export type FieldKey = keyof typeof table;
export type Values = Partial<Record<FieldKey, unknown>>;
export const controls: Record<FieldKey, Control> = table;

/** `main` is what the analysis rests on most, and `more` is folded away. */
export const forms: {
  [K in ModelKind]: Record<"main" | "more", (keyof Item<K> & FieldKey)[]>;
} = {
  workload: {
    main: ["name", "owner", "zone", "platform", "untrusted_code", "handles", "holds"],
    more: [
      "uses",
      "depends_on",
      "also_on",
      "outage_loss",
      "vendor",
      "provisional",
      "notes",
      "extra",
    ],
  },
  data: {
    main: ["name", "owner", "zone", "sensitivity", "loss"],
    more: ["records", "encrypted_with", "notes"],
  },
  credential: { main: ["name", "owner", "grants"], more: ["lifetime", "rotated", "notes"] },
  platform: {
    main: ["name", "owner", "service", "stack", "tenancy"],
    more: ["runs_on", "vendor", "versions", "host", "doors", "notes"],
  },
  zone: { main: ["name", "within", "notes"], more: [] },
  actor: { main: ["name", "zone", "notes"], more: [] },
  flow: {
    main: ["from", "to", "data", "protocol", "encrypted"],
    more: ["name", "crosses", "notes"],
  },
  vendor: {
    main: ["name", "owner", "criticality", "contact", "sub_processors"],
    more: ["reviewed", "renewal", "clause", "offers_dedicated", "notes", "extra"],
  },
  threat: {
    main: ["name", "about", "category", "severity", "status", "mitigation"],
    more: ["notes"],
  },
  runbook: { main: ["name", "owner", "location", "reviewed", "notes"], more: [] },
  exercise: { main: ["name", "owner", "date", "notes"], more: [] },
};

export function fieldsOf(kind: ModelKind): FieldKey[] {
  return [...forms[kind].main, ...forms[kind].more];
}

export function isFieldKey(key: string): key is FieldKey {
  return Object.hasOwn(controls, key);
}

export function mayLack(key: FieldKey): boolean {
  return "mayLack" in controls[key];
}

/** The members of a list, or the one id in a field. */
export function membersOf(value: unknown): string[] {
  return [value].flat().filter((it) => typeof it === "string");
}

/** A choice as it is stored. */
export function chosen(word: string): string | boolean {
  return word === "true" || word === "false" ? word === "true" : word;
}

/** With what is left out spelt out, so that choosing it again is no change. */
export function withDefaults(kind: ModelKind, item: object): Values {
  const values: Values = { ...item };
  for (const key of fieldsOf(kind)) {
    const control = controls[key];
    if (control.type === "choice" && control.otherwise) values[key] ??= chosen(control.otherwise);
  }
  return values;
}

/** For an edit, in which `null` takes a field away. */
export function asFields(values: Values): Record<string, unknown> {
  const sent = ([key, value]: [string, unknown]): [string, unknown] => {
    const nothing = isFieldKey(key) && controls[key].type === "map" ? {} : null;
    return [key, (typeof value === "string" ? value.trim() || null : value) ?? nothing];
  };
  return Object.fromEntries(Object.entries(values).map(sent));
}
