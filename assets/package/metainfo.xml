<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>@ID@</id>
  <name>@NAME@</name>
  <summary>Bring your coding agents back after a restart</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The Muster authors</developer_name>
  <url type="homepage">https://github.com/muster-app/muster</url>
  <description>
    <p>
      Muster runs coding agents, each in a git worktree, on this machine and on others. After a restart it raises
      one notification, and brings each agent back in its own conversation.
    </p>
    <p>Its windows show who needs you, the history of headless runs, handoffs between teammates and research environments.</p>
  </description>
  <launchable type="desktop-id">muster.desktop</launchable>
  <provides>
    <binary>muster</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@VERSION@" date="@DATE@"/>
  </releases>
</component>
