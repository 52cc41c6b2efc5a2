import { House } from "lucide-react";
import { useState } from "react";
import { useGet, useMe } from "@/api";
import { Dialog, Empty, Loaded, Page, SearchField, Tabs } from "@/ui";
import { Changes } from "./Changes";
import { Connection } from "./Connection";
import { DeviceCard } from "./DeviceCard";
import { type Device, roomsOf, useDevices, useWatching } from "./devices";
import { Sensors } from "./Sensors";
import { useStrings } from "./strings";

const SEARCH_FROM = 16;

function Rooms({ devices }: { devices: Device[] }) {
  const t = useStrings();
  const [search, setSearch] = useState("");
  const [examined, setExamined] = useState<Device>();
  const wanted = search.trim().toLowerCase();
  const found = devices.filter(({ name, area }) => `${name} ${area ?? ""}`.toLowerCase().includes(wanted));
  const rooms = [...roomsOf(found), null].map((room) => ({
    room,
    inside: found.filter((device) => (device.area ?? null) === room),
  }));
  return (
    <>
      {devices.length >= SEARCH_FROM && <SearchField value={search} onChange={setSearch} />}
      {found.length === 0 && <Empty icon={House} title={t.noDevices} description={!wanted && t.noDevicesHint} />}
      {rooms
        .filter(({ inside }) => inside.length > 0)
        .map(({ room, inside }) => (
          <section key={room} className="flex flex-col gap-3">
            <h2 className="font-semibold">{room ?? t.noRoom}</h2>
            <div className="grid grid-cols-[repeat(auto-fill,minmax(min(19rem,100%),1fr))] items-start gap-3">
              {inside.map((device) => (
                <DeviceCard key={device.id} device={device} onHistory={() => setExamined(device)} />
              ))}
            </div>
          </section>
        ))}
      {examined && (
        <Dialog title={t.historyOf(examined.name)} onClose={() => setExamined(undefined)}>
          <Changes device={examined.id} />
        </Dialog>
      )}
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
