# A tenant is taken to be root in its own guest, so an inner container or guest kernel is no wall.
# `cpu` and `linux/remote` are doors of every stack that does not say otherwise.
mamparo: 1
catalogue:
  stacks:
    - id: container
      name: Containers on a shared kernel
      doors: {container-runtime: true, linux/syscall: true, linux/net: true}

    - id: v8-isolate
      name: V8 isolates in a shared process
      doors: {v8: true, linux/remote: unknown}

    - id: wasm
      name: WebAssembly instances in a shared process
      doors: {wasm-runtime: true, linux/remote: unknown}

    - id: gvisor
      name: gVisor
      doors: {linux/net: unknown}
      chains: [{first: [gvisor], then: [linux/syscall, linux/net]}]
      can_adopt: true

    - id: firecracker
      name: Firecracker microVMs on KVM
      doors: {kvm: true, linux/net: true}
      chains: [{first: [firecracker], then: [linux/syscall]}]
      depends_on_setup: [linux/net]
      can_adopt: true

    - id: qemu-kvm
      name: QEMU on KVM
      doors: {kvm: true, qemu: true, linux/net: true}
      depends_on_setup: [linux/net]

    - id: mamparo
      name: Firecracker microVMs with no network card, under Mamparo
      doors: {kvm: true, mamparo-node: true}
      chains: [{first: [firecracker, mamparo-gateway], then: [linux/syscall, linux/net]}]
      can_adopt: true

    - id: mamparo-qemu
      name: QEMU on KVM with no network card, under Mamparo
      doors: {kvm: true, mamparo-node: true}
      chains: [{first: [qemu, mamparo-gateway], then: [linux/syscall, linux/net]}]

    # QEMU does not treat its emulator as a boundary, so a tenant is taken to have the jailed process
    # and its system calls. That process can make no socket, and so no packet.
    - id: mamparo-emulated
      name: QEMU's emulator in a jail with no network, under Mamparo
      doors: {linux/syscall: true, mamparo-node: true}
      chains: [{first: [qemu, mamparo-gateway], then: [linux/net]}]

    - id: xen
      name: Xen
      doors: {xen: true, linux/net: true}
      depends_on_setup: [linux/net]

    - id: hyper-v
      name: Hyper-V
      doors: {hyper-v: true, linux/remote: false}
      can_adopt: true

    - id: vmware
      name: VMware ESXi
      doors: {vmware: true, linux/remote: false}

    - id: nitro
      name: AWS Nitro
      doors: {nitro: true, kvm: unknown, linux/remote: false}
      can_adopt: true

    - id: google-kvm
      name: KVM with Google's own VMM
      doors: {kvm: true, google-vmm: unknown, linux/net: unknown}
      chains: [{first: [google-vmm], then: [linux/syscall], unconfirmed: true}]

    - id: kvm
      name: KVM, with a VMM that is not stated
      doors: {kvm: true, qemu: unknown, other: unknown, linux/net: unknown}
      chains: [{first: [firecracker], then: [linux/syscall], unconfirmed: true}]

    - id: vm
      name: Virtual machines, on a hypervisor that is not stated
      doors:
        kvm: unknown
        qemu: unknown
        google-vmm: unknown
        xen: unknown
        hyper-v: unknown
        nitro: unknown
        vmware: unknown
        other: unknown
        linux/net: unknown
        linux/remote: unknown
      chains: [{first: [firecracker], then: [linux/syscall], unconfirmed: true}]

    - id: undisclosed
      name: Not known
      doors: {linux/remote: unknown}
      other_doors: unknown
