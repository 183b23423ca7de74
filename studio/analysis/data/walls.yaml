# The catalogue's components in plain words. Each text is in English, and then in Spanish.
# The walls are in order, from a tenant's code outwards. A component's English name is the catalogue's.
mamparo: 1
walls:
  - id: undisclosed
    name: [Walls that are not known, Barreras desconocidas]
    description:
      - Nobody has said what keeps tenants apart here, so any of these doors may be open.
      - Nadie ha indicado qué separa aquí a los clientes, así que cualquiera de estas puertas puede estar abierta.
  - id: isolate
    name: [Language sandbox, Aislamiento del lenguaje]
    description:
      - Tenants share one process. Only the engine that runs their code keeps them out of each other's memory.
      - Los clientes comparten un proceso. Solo el motor que ejecuta su código les impide acceder a la memoria ajena.
    components:
      - id: v8
        name: El motor de JavaScript V8
        touches: [The engine that compiles and runs its JavaScript., El motor que compila y ejecuta su JavaScript.]
        mitigation:
          - Keep V8 within days of its latest release, and secrets out of the shared process.
          - Mantenga V8 en su última versión y los secretos fuera del proceso compartido.
      - id: wasm-runtime
        name: Un entorno de ejecución de WebAssembly
        touches:
          - The compiler of its WebAssembly, and the host functions that it may call.
          - El compilador de su WebAssembly y las funciones del servidor a las que puede llamar.
        mitigation:
          - Keep the runtime patched, and offer modules as few host functions as they need.
          - Mantenga actualizado el entorno de ejecución y ofrezca a los módulos solo las funciones imprescindibles.
  - id: container
    name: [Container, Contenedor]
    description:
      - Namespaces and limits hide tenants from each other, but they all call the same kernel.
      - Los espacios de nombres y los límites ocultan a unos clientes de otros, pero todos llaman al mismo núcleo.
    components:
      - id: container-runtime
        name: runc, containerd y similares
        touches:
          - The program that unpacks its image and sets up its mounts, as root.
          - El programa que desempaqueta su imagen y prepara sus montajes, con privilegios de administrador.
        mitigation:
          - Keep the runtime patched, use user namespaces, and admit only images that you built.
          - Mantenga actualizado el entorno de ejecución, use espacios de nombres de usuario y admita solo imágenes propias.
  - id: application-kernel
    name: [Application kernel, Núcleo de aplicación]
    description:
      - A program answers the tenant's system calls, and makes only a few of its own to the host.
      - Un programa atiende las llamadas al sistema del cliente y solo hace unas pocas al servidor.
    components:
      - id: gvisor
        name: El núcleo de gVisor
        touches: [gVisor's own version of each system call., La versión que gVisor implementa de cada llamada al sistema.]
        mitigation:
          - Keep gVisor patched, with its own network stack turned on.
          - Mantenga gVisor actualizado y con su propia pila de red activada.
  - id: hypervisor
    name: [Hypervisor, Hipervisor]
    description:
      - Each tenant has a virtual machine with a kernel of its own. The hypervisor steps in when that does something privileged.
      - Cada cliente tiene una máquina virtual con su propio núcleo. El hipervisor interviene cuando este hace algo privilegiado.
    components:
      - id: kvm
        name: El hipervisor KVM
        touches: &exits
          - The code that handles its virtual machine's privileged instructions and page tables.
          - El código que atiende las instrucciones privilegiadas y las tablas de páginas de su máquina virtual.
        mitigation:
          - Turn nested virtualization off, and be able to reboot every host into a patched kernel within days.
          - Desactive la virtualización anidada y prepárese para reiniciar en días todos los servidores con un núcleo corregido.
      - id: xen
        name: El hipervisor Xen
        touches: *exits
        mitigation: &follow
          - Follow its security advisories, and agree with whoever patches the hosts how soon they do.
          - Siga sus avisos de seguridad y acuerde plazos de corrección con quien mantiene los servidores.
      - id: hyper-v
        name: El hipervisor Hyper-V y su partición raíz
        touches: &devices
          - The hypervisor's calls, and the virtual disks and network cards behind them.
          - Las llamadas al hipervisor y los discos y las tarjetas de red virtuales que hay tras ellas.
        mitigation: *follow
      - {id: nitro, name: El hipervisor y las tarjetas de AWS Nitro, touches: *devices, mitigation: *follow}
      - {id: vmware, name: El hipervisor de VMware y su proceso VMX, touches: *devices, mitigation: *follow}
      - {id: other, name: "Un hipervisor, monitor o dispositivo que no figura aquí", touches: *devices, mitigation: *follow}
  - id: monitor
    name: [Virtual machine monitor, Monitor de máquinas virtuales]
    description:
      - A process on the host plays the virtual machine's disks and network cards.
      - Un proceso del servidor simula los discos y las tarjetas de red de la máquina virtual.
    components:
      - id: firecracker
        name: El monitor Firecracker
        touches: [A few virtual devices in a confined process., Unos pocos dispositivos virtuales en un proceso confinado.]
        mitigation:
          - Run it under its jailer, with its system call filter on.
          - Ejecútelo dentro de su jailer y con su filtro de llamadas al sistema activado.
      - id: qemu
        name: El monitor QEMU
        touches: &emulated [Every device that is emulated for it., Todos los dispositivos que se emulan para él.]
        mitigation:
          - Remove the devices that guests do not need, and confine each QEMU process as a user of its own.
          - Retire los dispositivos innecesarios y confine cada proceso de QEMU con un usuario propio.
      - {id: google-vmm, name: El monitor propio de Google, touches: *emulated, mitigation: *follow}
  - id: supervisor
    name: [Sandbox supervisor, Supervisor de entornos aislados]
    description:
      - Programs on the host start each sandbox, read its replies and carry its traffic.
      - Unos programas del servidor inician cada entorno aislado, leen sus respuestas y transportan su tráfico.
    components:
      - id: mamparo-node
        name: El nodo de Mamparo, que lee las respuestas del agente
        touches: [The reader of what its sandbox answers., El lector de las respuestas de su entorno aislado.]
        mitigation: &mamparo
          - Keep Mamparo current, on hosts that run nothing else.
          - Mantenga Mamparo actualizado y en servidores que no ejecuten nada más.
      - id: mamparo-gateway
        name: La pasarela de Mamparo, que lee el tráfico de cada máquina
        touches: [The confined proxy that carries its connections., El proxy confinado que transporta sus conexiones.]
        mitigation: *mamparo
  - id: unlisted
    name: [Other components, Otros componentes]
    description:
      - Components that were added to the catalogue.
      - Componentes que se han añadido al catálogo.
  - id: host-kernel
    name: [Host kernel, Núcleo del servidor]
    description:
      - One kernel runs the whole host. Whoever takes it over has every tenant there.
      - Un solo núcleo gobierna todo el servidor. Quien lo controle tendrá a todos sus clientes.
    components:
      - id: linux/net
        name: El tratamiento, en el núcleo del servidor, de los paquetes que construye un cliente
        touches:
          - The host's bridges, firewall and network stack, with packets of its own making.
          - Los puentes, el cortafuegos y la pila de red del servidor, con paquetes construidos por él.
        mitigation:
          - End tenants' traffic in a proxy, so that the host's kernel never reads a packet that they built.
          - Termine el tráfico de los clientes en un proxy, para que el núcleo del servidor nunca lea un paquete construido por ellos.
      - id: linux/syscall
        name: Todo lo que un proceso local alcanza en el núcleo del servidor
        touches:
          - Hundreds of system calls, with the file systems and drivers behind them.
          - Cientos de llamadas al sistema, con los sistemas de archivos y controladores que hay tras ellas.
        mitigation:
          - Give strangers' code a kernel of its own, in a microVM or gVisor. Until then, filter its system calls.
          - Dé al código de terceros un núcleo propio, en una microVM o en gVisor. Mientras tanto, filtre sus llamadas al sistema.
      - id: linux/remote
        name: El tratamiento, en el núcleo del servidor, de los paquetes de un equipo remoto que elige un cliente
        touches:
          - The host's network stack, through replies from a server that it chooses.
          - La pila de red del servidor, mediante las respuestas de un equipo que él elige.
        mitigation:
          - Let tenants connect only to a list of allowed destinations.
          - Permita a los clientes conectarse solo a una lista de destinos autorizados.
  - id: processor
    name: [Processor, Procesador]
    description:
      - All the layers share its cores and caches. A flaw here leaks memory through every other wall, and can do no more.
      - Todas las capas comparten sus núcleos y cachés. Un fallo aquí filtra memoria a través de las demás barreras, y nada más.
    components:
      - id: cpu
        name: Las cachés y la ejecución especulativa del procesador
        touches:
          - Caches and predictors that its neighbours use too.
          - Cachés y predictores que también usan sus vecinos.
        mitigation:
          - Keep microcode current, and never let two tenants share a core.
          - Mantenga actualizado el microcódigo y no deje que dos clientes compartan un núcleo del procesador.

# Their English names are the catalogue's. Those that are left out go by a product's name.
stacks:
  container: Contenedores sobre un núcleo compartido
  v8-isolate: Entornos de V8 en un proceso compartido
  wasm: Instancias de WebAssembly en un proceso compartido
  firecracker: MicroVM de Firecracker sobre KVM
  qemu-kvm: QEMU sobre KVM
  mamparo: MicroVM de Firecracker sin tarjeta de red, bajo Mamparo
  mamparo-qemu: QEMU sobre KVM sin tarjeta de red, bajo Mamparo
  mamparo-emulated: El emulador de QEMU, confinado y sin red, bajo Mamparo
  google-kvm: KVM con el monitor propio de Google
  kvm: KVM, con un monitor sin especificar
  vm: Máquinas virtuales, sobre un hipervisor sin especificar
  undisclosed: No se conoce
