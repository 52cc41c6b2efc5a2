import { type ReactNode, useEffect } from "react";
import { Navigate, Outlet, Route, Routes, useLocation } from "react-router";
import { useAuth } from "@/api/auth";
import { connect } from "@/socket";
import { Boundary, Crashed, deferred, Loaded, Loading } from "@/ui";
import { ConfirmHost } from "@/ui/confirm";
import { ToastHost } from "@/ui/toast";
import { useAccount } from "./account";

import { ConnectionNotice } from "./ConnectionNotice";
import { may } from "./feature";
import { parts, screens } from "./registry";
import { Shell } from "./Shell";
import { Slot } from "./Slot";

const NotFound = deferred(() => import("./NotFound"), Loading);
const PartsPage = deferred(() => import("./PartsPage"), Loading);

const pagesWithParts = [...new Set(parts.map(({ page }) => page))];

function Connected() {
  useEffect(connect, []);
  return (
    <>
      <Outlet />
      <Slot name="overlay" props={{}} />
    </>
  );
}

export function App() {
  const { signedIn, profile, leaving } = useAccount();
  const me = useAuth((auth) => auth.me);
  const { pathname, search, hash } = useLocation();

  // A form shown now would be emptied by the load that is under way.
  if (leaving) return <Loading />;

  const routes = (chosen: (screen: (typeof screens)[number]) => unknown) =>
    screens.filter(chosen).map(({ path, access, Component }) => (
      <Route
        key={path}
        path={path}
        element={
          <Boundary key={path} failed={Crashed}>
            {may(me, access) ? <Component /> : <NotFound />}
          </Boundary>
        }
      />
    ));

  let gate: ReactNode = <Connected />;
  if (!signedIn) gate = <Navigate to="/sign-in" state={{ from: pathname + search + hash }} replace />;
  else if (!me) gate = <Loaded query={profile}>{() => <Loading />}</Loaded>;

  return (
    <>
      <ConnectionNotice />
      <Routes>
        {routes((screen) => screen.access === "public")}
        <Route element={gate}>
          {routes((screen) => screen.access !== "public" && screen.bare)}
          <Route index element={<Navigate to="/chat" state={{ justOpened: true }} replace />} />
          <Route element={<Shell />}>
            {routes((screen) => screen.access !== "public" && !screen.bare)}
            {pagesWithParts.map((path) => (
              <Route
                key={path}
                path={path}
                element={
                  <Boundary key={path} failed={Crashed}>
                    <PartsPage path={path} />
                  </Boundary>
                }
              />
            ))}
            <Route path="*" element={<NotFound />} />
          </Route>
        </Route>
      </Routes>
      <ConfirmHost />
      <ToastHost />
    </>
  );
}
