"""Home Assistant with only its MQTT integration, which prints each new state as a line of JSON.

Run it with the Python that has the package `homeassistant`, and give it a folder and the port of a
broker on loopback. It opens no port, and loads neither analytics nor discovery of the network.
"""

import asyncio
import json
import sys
from pathlib import Path

from homeassistant import bootstrap, config_entries, core, loader
from homeassistant.setup import async_setup_component


@core.callback
def show(event):
    if state := event.data["new_state"]:
        shown = {"entity": state.entity_id, "state": state.state, **state.attributes}
        print(json.dumps(shown), flush=True)


async def main(folder, port):
    Path(folder, "configuration.yaml").touch()
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    hass.config.components.update({"http", "file_upload"})  # Taken as loaded, so never started.
    hass.bus.async_listen("state_changed", show)
    await async_setup_component(hass, "mqtt", {})
    await hass.async_start()
    entry = config_entries.ConfigEntry(
        domain="mqtt",
        title="broker",
        data={"broker": "127.0.0.1", "port": int(port), "protocol": "5"},
        options={},
        source="user",
        version=2,
        minor_version=1,
        unique_id=None,
        discovery_keys={},
        subentries_data=None,
    )
    await hass.config_entries.async_add(entry)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
