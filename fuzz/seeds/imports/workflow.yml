on: [pull_request_target, push]
permissions: {id-token: write}
jobs:
  a:
    runs-on: ${{ matrix.os }}
    strategy: {matrix: {os: [ubuntu-latest, [self-hosted, big]], include: [{os: macos-14}]}}
    environment: {name: production}
    if: github.event_name == 'push'
    steps:
      - uses: actions/checkout@v4
        with: {ref: "${{ github.event.pull_request.head.sha }}"}
      - run: deploy ${{ secrets.TOKEN || secrets['OTHER'] }} ${{ toJSON(secrets) }}
  b: {needs: a, uses: ./.github/workflows/b.yml, secrets: inherit}
  c:
    runs-on: {group: d, labels: "${{ inputs.e && 'f' || fromJSON('[\"g\"]') }}"}
