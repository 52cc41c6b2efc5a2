import { Image } from "lucide-react";
import { useState } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { useCommon } from "@/lib/common";
import { Button } from "./Button";

const SAFE_LINK = /^(https?:\/\/|mailto:|tel:)/i;

/** A model can be talked into putting private words in a picture's address, so nothing loads by itself. */
function AskedImage({ src, alt }: { src?: string; alt?: string }) {
  const common = useCommon();
  const [allowed, setAllowed] = useState<string>();
  if (!src || !/^https?:/i.test(src) || !URL.canParse(src)) return alt;
  if (allowed === src) return <img src={src} alt={alt} className="max-h-96 rounded-lg" />;
  return (
    <Button size="sm" icon={Image} title={alt} onClick={() => setAllowed(src)}>
      {common.showImage(new URL(src).host)}
    </Button>
  );
}

const COMPONENTS: Components = {
  img: AskedImage,
  a: ({ href, children }) =>
    href ? (
      <a href={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
};

export default function MarkdownBody({ text }: { text: string }) {
  return (
    <ReactMarkdown
      // A single tilde is a tone of voice in chat, not a strike-through.
      remarkPlugins={[[remarkGfm, { singleTilde: false }]]}
      urlTransform={(url) => (SAFE_LINK.test(url) ? url : "")}
      components={COMPONENTS}
    >
      {text}
    </ReactMarkdown>
  );
}
