// Plays conversations to the AI SDK's own chat client.
//
// Standard input holds a JSON list of conversations. For each, standard output gets the index of
// the first stream that the client refuses, or null.

import { json } from "node:stream/consumers";

import { AbstractChat, type ChatState, DefaultChatTransport, type UIMessage } from "ai";

type Frame = Record<string, unknown>;
type Stream = [resumes: boolean, frames: Frame[]];

class Chat extends AbstractChat<UIMessage> {}

function emptyState(): ChatState<UIMessage> {
  return {
    status: "ready",
    error: undefined,
    messages: [],
    pushMessage(message: UIMessage): void {
      this.messages.push(message);
    },
    popMessage(): void {
      this.messages.pop();
    },
    replaceMessage(index: number, message: UIMessage): void {
      this.messages[index] = message;
    },
    snapshot: <T>(thing: T): T => structuredClone(thing),
  };
}

async function firstRefused(conversation: Stream[]): Promise<number | null> {
  let body = "";
  const transport = new DefaultChatTransport({ fetch: () => Promise.resolve(new Response(body)) });
  const chat = new Chat({ transport, state: emptyState() });
  for (const [index, [resumes, frames]] of conversation.entries()) {
    body = frames.map((frame) => `data: ${JSON.stringify(frame)}\n\n`).join("");
    await chat.sendMessage(resumes ? undefined : { text: "go" });
    // The client also throws the text of an error frame, which it has then understood.
    const error = chat.error;
    if (error && !frames.some((frame) => frame.errorText === error.message)) {
      return index;
    }
  }
  return null;
}

const answers: (number | null)[] = [];
for (const conversation of (await json(process.stdin)) as Stream[][]) {
  answers.push(await firstRefused(conversation));
}
console.log(JSON.stringify(answers));
