mamparo: 1
vendors:
  - {id: acme, sub_processors: [aws], reviewed: 2025-01-31, renewal: 2027-01-31, extra: {Team: Blue}}
platforms:
  - id: hosts
    vendor: acme
    stack: container
    tenancy: shared
    versions: {kernel: 6.1.7}
    evidence: [{source: "a.tf:3", date: 2026-10-01, grade: A}]
workloads:
  - {id: api, platform: hosts, handles: [cards], untrusted_code: true}
data:
  - {id: cards, sensitivity: crown-jewel, records: 10, loss: {min: 1, likely: 2.5, max: 1e6}}
threats:
  - {id: theft, about: [api], severity: high, status: open}
risks:
  - id: leak
    about: [cards]
    likelihood: 20%
    impact: high
    cost: 1200.5
    actions: [{text: Encrypt, due: 2026-10-01}]
    acceptance: {approver: Ana, expires: 2026-11-01}
runbooks: [{id: escape, reviewed: 2026-01-31}]
exercises: [{id: autumn, date: 2026-09-30}]
frequencies:
  kvm: {min: 0.01, likely: 0.1, max: 1}
costs: {encrypt: 20_000}
obligations:
  regimes: [dora, sec]
  contracts: [{name: Bank, within: 1 month}]
catalogue:
  services: [{id: acme-functions, name: Acme Functions}]
