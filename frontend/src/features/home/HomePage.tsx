import { House } from "lucide-react";
import { useState } from "react";
import { useGet, useMe } from "@/api";
import { Empty, Gradually, Loaded, Page, SearchField, Tabs } from "@/ui";
import { Changes } from "./Changes";
import { Connection } from "./Connection";
import { DeviceCard } from "./DeviceCard";
import { type Device, roomsOf, useDevices, useWatching } from "./devices";
import { Sensors } from "./Sensors";
import { useStrings } from "./strings";

const SEARCH_FROM = 16;
const AT_A_TIME = 60;

function byRoom(devices: Device[]): [string | null, Device[]][] {
  const rooms = new Map([...roomsOf(devices), null].map((room) => [room, [] as Device[]]));
  for (const device of devices) rooms.get(device.area ?? null)?.push(device);
  return [...rooms].filter(([, inside]) => inside.length > 0);
}

function Rooms({ devices }: { devices: Device[] }) {
  const t = useStrings();
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase();
  const found = devices.filter(({ name, area }) => `${name} ${area ?? ""}`.toLowerCase().includes(wanted));
  return (
    <>
      {devices.length >= SEARCH_FROM && <SearchField value={search} onChange={setSearch} />}
      {found.length === 0 && <Empty icon={House} title={t.noDevices} description={!wanted && t.noDevicesHint} />}
      <Gradually items={byRoom(found).flatMap(([, inside]) => inside)} step={AT_A_TIME}>
        {(shown) =>
          byRoom(shown).map(([room, inside]) => (
            <section key={room} className="flex flex-col gap-3">
              <h2 className="font-semibold">{room ?? t.noRoom}</h2>
              <div className="grid grid-cols-[repeat(auto-fill,minmax(min(19rem,100%),1fr))] items-start gap-3">
                {inside.map((device) => (
                  <DeviceCard key={device.id} device={device} />
                ))}
              </div>
            </section>
          ))
        }
      </Gradually>
    </>
  );
}

export default function HomePage() {
  const t = useStrings();
  const me = useMe();
  const devices = useDevices();
  const link = useGet("/home/link");
  useWatching();
  return (
    <Page title={t.title} description={link.data?.kind === null && t.simulated} wide>
      <Loaded query={devices}>
        {(all) => (
          <Tabs
            tabs={[
              { id: "rooms", label: t.rooms, content: <Rooms devices={all} /> },
              { id: "sensors", label: t.sensors, content: <Sensors devices={all} /> },
              { id: "history", label: t.history, content: <Changes /> },
              me.role === "owner" && {
                id: "connection",
                label: t.connection,
                content: <Loaded query={link}>{(data) => <Connection link={data} count={all.length} />}</Loaded>,
              },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
