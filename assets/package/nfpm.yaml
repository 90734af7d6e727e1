# The .deb. `build` runs nfpm in the folder that holds the tree, and sets the variables.
# It has no script for an upgrade or a removal, so neither can touch a builder or its state.
name: muster
version: ${VERSION}
arch: ${ARCH}
maintainer: The Muster authors <muster@example.invalid>
section: devel
priority: optional
description: |-
  bring coding agents back after a restart
  Muster runs coding agents, each in a git worktree, on this machine and on
  others. After a restart it raises one notification, and brings each agent
  back in its own conversation.
depends:
  - git
  - tmux (>= 3.2)
  - libc6 (>= ${LIBC})
  - libgl1
  - libx11-6
  - libxcursor1
  - libxi6
  - libxinerama1
  - libxrandr2
  - libxxf86vm1
recommends: [openssh-client, xdg-utils, libglib2.0-bin]
suggests: [gh, fonts-noto-cjk]
contents:
  - { src: usr, dst: /usr, type: tree }
