import { phrases } from "../../i18n/phrases";

export const fieldLabels = phrases({
  name: ["Name", "Nombre"],
  owner: ["Owner", "Responsable"],
  notes: ["Notes", "Notas"],
  extra: ["Extra columns", "Columnas adicionales"],
  zone: ["Trust zone", "Zona de confianza"],
  vendor: ["Run by", "Operado por"],
  incomplete: ["Lists that may lack something", "Listas que pueden estar incompletas"],
  platform: ["Platform", "Plataforma"],
  untrusted_code: ["Runs strangers' code", "Ejecuta código de extraños"],
  handles: ["Data it sees", "Datos que ve"],
  holds: ["Credentials it holds", "Credenciales que guarda"],
  uses: ["Credentials it uses unseen", "Credenciales que usa sin verlas"],
  also_on: ["Also runs on", "También se ejecuta en"],
  depends_on: ["Depends on", "Depende de"],
  provisional: ["Stands in for a vendor's systems", "Representa los sistemas de un proveedor"],
  outage_loss: ["Cost of an outage", "Coste de una caída"],
  sensitivity: ["Sensitivity", "Sensibilidad"],
  encrypted_with: ["Encrypted with", "Cifrado con"],
  records: ["Records", "Registros"],
  loss: ["Cost if it is read", "Coste si alguien lo lee"],
  grants: ["Gives access to", "Da acceso a"],
  lifetime: ["Lifetime", "Vigencia"],
  rotated: ["Last replaced", "Última renovación"],
  service: ["Provider's service", "Servicio del proveedor"],
  stack: ["Isolation", "Aislamiento"],
  tenancy: ["Servers", "Servidores"],
  runs_on: ["Runs on", "Se ejecuta sobre"],
  host: ["Name in a Mamparo fleet", "Nombre en una flota de Mamparo"],
  versions: ["Versions", "Versiones"],
  doors: ["Doors that differ", "Puertas que difieren"],
  within: ["Lies within", "Está dentro de"],
  from: ["From", "Origen"],
  to: ["To", "Destino"],
  data: ["Carries", "Transporta"],
  protocol: ["Protocol", "Protocolo"],
  encrypted: ["Encrypted in transit", "Cifrado en tránsito"],
  crosses: ["Also crosses", "También cruza"],
  criticality: ["Criticality", "Criticidad"],
  contact: ["Security contact", "Contacto de seguridad"],
  sub_processors: ["Sub-processors", "Subencargados"],
  reviewed: ["Last reviewed", "Última revisión"],
  renewal: ["Contract renews", "Renovación del contrato"],
  clause: ["Clause that obliges it to answer", "Cláusula que le obliga a responder"],
  offers_dedicated: ["Offers dedicated servers", "Ofrece servidores exclusivos"],
  about: ["Concerns", "Afecta a"],
  category: ["Category", "Categoría"],
  severity: ["Severity", "Gravedad"],
  status: ["Status", "Estado"],
  mitigation: ["Mitigation", "Mitigación"],
  location: ["Where it is kept", "Dónde se guarda"],
  date: ["Date", "Fecha"],
});

export const fieldHints: Partial<Record<keyof typeof fieldLabels, string>> = phrases({
  untrusted_code: [
    "Customers' scripts, an AI agent's code, a fork's tests.",
    "Scripts de clientes, código de un agente de IA, pruebas de un fork.",
  ],
  handles: ["Unencrypted, in its memory.", "Sin cifrar, en su memoria."],
  holds: ["In its memory, or on its server.", "En su memoria o en su servidor."],
  uses: ["As through a key service.", "Por ejemplo, mediante un servicio de claves."],
  depends_on: ["It is down whenever one of these is.", "Deja de funcionar si cae uno de estos."],
  vendor: ["The vendor, if it is not you.", "El proveedor, si no es usted."],
  provisional: [
    "Until the vendor says what it really runs.",
    "Hasta que el proveedor diga qué ejecuta en realidad.",
  ],
  sensitivity: [
    "A crown jewel is what the company can least afford to lose.",
    "Un activo crítico es lo que la empresa menos puede permitirse perder.",
  ],
  encrypted_with: [
    "The key needed to read the stored copy. Not for encryption that the store undoes for any reader.",
    "La clave necesaria para leer la copia guardada. No cuenta el cifrado que el almacén deshace para cualquier lector.",
  ],
  grants: [
    "Data it fetches, workloads it takes over, credentials it obtains.",
    "Datos que lee, sistemas que controla, credenciales que obtiene.",
  ],
  lifetime: [
    "How long a stolen copy works: 15m, 12h, 90d or never.",
    "Cuánto sirve una copia robada: 15m, 12h, 90d o never (no caduca).",
  ],
  service: [
    "The catalogue then supplies whatever you leave out.",
    "El catálogo aporta entonces lo que usted no indique.",
  ],
  stack: ["How its tenants are kept apart.", "Cómo se separa a quienes lo comparten."],
  runs_on: [
    "Where its own servers are tenants, if they are.",
    "Dónde se alojan a su vez sus servidores, si es el caso.",
  ],
  versions: [
    "What its servers have booted, to compare with advisories. Put commas between several.",
    "Lo que han arrancado sus servidores, para compararlo con los avisos. Separe varias con comas.",
  ],
  doors: [
    "A door is open if one flaw there takes a tenant to the server. List only those that differ from its isolation.",
    "Una puerta está abierta si un solo fallo en ella da acceso al servidor. Indique solo las que difieran de su aislamiento.",
  ],
  crosses: [
    "Boundaries on its way, besides those around its ends.",
    "Límites en su camino, además de los que rodean sus extremos.",
  ],
  sub_processors: ["Those to whom it hands your data.", "A quiénes entrega sus datos."],
  clause: [
    "As a letter is to cite it: clause 9.2 of the DPA.",
    "Como debe citarla una carta: la cláusula 9.2 del contrato.",
  ],
});

/** A field as the item that it names sees it. */
export const referenceLabels: Partial<Record<keyof typeof fieldLabels, string>> = phrases({
  zone: ["Contains", "Contiene"],
  within: ["Zones within it", "Zonas que contiene"],
  vendor: ["Runs for you", "Opera para usted"],
  platform: ["Workloads on it", "Sistemas que aloja"],
  runs_on: ["Platforms on it", "Plataformas que aloja"],
  handles: ["Seen by", "Lo ven"],
  holds: ["Held by", "La guardan"],
  uses: ["Used by", "La usan"],
  also_on: ["Also runs here", "También se ejecutan aquí"],
  depends_on: ["Needed by", "Lo necesitan"],
  encrypted_with: ["Decrypts", "Descifra"],
  grants: ["Opened by", "Accesible con"],
  from: ["Flows out", "Flujos de salida"],
  to: ["Flows in", "Flujos de entrada"],
  data: ["Carried by", "Viaja en"],
  crosses: ["Crossed by", "La cruzan"],
  sub_processors: ["Sub-processor of", "Subencargado de"],
  about: ["Threats and risks", "Amenazas y riesgos"],
});

export const flagWords = phrases({ true: ["Yes", "Sí"], false: ["No", "No"] });

export const answerWords = phrases({
  true: ["Yes", "Sí"],
  false: ["No", "No"],
  unknown: ["Unknown", "Sin determinar"],
});

export const threatStatusWords = phrases({
  open: ["Open", "Abierta"],
  accepted: ["Accepted", "Aceptada"],
  mitigated: ["Mitigated", "Mitigada"],
  "not-applicable": ["Not applicable", "No aplica"],
});

export const valueWords = phrases({
  notStated: ["Not stated", "Sin indicar"],
  mayLack: ["This list may lack something", "A esta lista puede faltarle algo"],
  perhapsMore: ["Perhaps more", "Quizá más"],
});
