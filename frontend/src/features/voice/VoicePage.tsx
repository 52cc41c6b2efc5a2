import { useMe } from "@/api";
import { Card, Page, Switch } from "@/ui";
import { CharacterVoices } from "./CharacterVoices";
import { browserEars } from "./ears";
import { usePageStrings } from "./pageStrings";
import { SpeechServices } from "./SpeechServices";
import { useReadsAloud, useVoicePreferences } from "./state";

export default function VoicePage() {
  const t = usePageStrings();
  const me = useMe();
  const { browserRecognition } = useVoicePreferences();
  return (
    <Page title={t.title} description={t.intro}>
      <Card title={t.device}>
        <Switch
          label={t.readAloud}
          hint={t.readAloudHint}
          value={useReadsAloud()}
          onChange={(readAloud) => useVoicePreferences.setState({ readAloud })}
        />
        <Switch
          label={t.browserRecognition}
          hint={browserEars ? t.browserRecognitionHint : t.noBrowserRecognition}
          disabled={!browserEars}
          value={browserRecognition}
          onChange={(on) => useVoicePreferences.setState({ browserRecognition: on })}
        />
      </Card>
      {me.role === "owner" && <CharacterVoices />}
      {me.is_admin && <SpeechServices />}
    </Page>
  );
}
