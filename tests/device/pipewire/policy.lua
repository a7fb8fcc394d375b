-- WirePlumber's own rules for defaults and for routing, as a desktop has them. Nothing here looks for hardware.
local routing = { move = true, follow = true }

components = {
  { "libwireplumber-module-metadata", type = "module" },
  { "libwireplumber-module-default-nodes", type = "module" },
  { "libwireplumber-module-default-nodes-api", type = "module" },
  { "libwireplumber-module-si-node", type = "module" },
  { "libwireplumber-module-si-audio-adapter", type = "module" },
  { "libwireplumber-module-si-audio-endpoint", type = "module" },
  { "libwireplumber-module-si-standard-link", type = "module" },
  { "create-item.lua", type = "script/lua", args = routing },
  { "policy-node.lua", type = "script/lua", args = routing },
}
