threagile_version: 1.0.0
title: Shop
data_assets:
  Cards: {id: a, confidentiality: strictly-confidential}
technical_assets:
  API:
    id: b
    type: process
    machine: container
    data_assets_processed: [a]
    communication_links:
      Query: {target: c, protocol: https, data_assets_sent: [a]}
  Store: {id: c, type: datastore, data_assets_stored: [a]}
trust_boundaries:
  Cloud: {id: d, technical_assets_inside: [b], trust_boundaries_nested: [e]}
  Inner: {id: e, technical_assets_inside: [c]}
shared_runtimes:
  Hosts: {id: f, technical_assets_running: [b, c]}
custom_risk_categories:
  Theft: {id: g, stride: spoofing, risks_identified: {At the store: {severity: high, most_relevant_technical_asset: c}}}
risk_tracking:
  g@c: {status: mitigated}
