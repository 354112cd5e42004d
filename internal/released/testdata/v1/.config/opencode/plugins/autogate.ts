// Written by autogate install; `autogate uninstall opencode` removes it.
// It passes OpenCode's hooks to the gate, and holds no policy.
import { spawn } from "node:child_process";
import type { Plugin, PluginInput } from "@opencode-ai/plugin";

const command: [string, ...string[]] = ["/home/bin/autogate-hook","opencode","--deadline","190s","--home","/home/dev"];

const timeoutMillis = 200_000;
// Older messages keep their text but not their calls, which the gate has already read.
const messagesWithCalls = 50;
const outputLength = 4096;

type Client = PluginInput["client"];
type Reply = { decision?: string; reason?: string; warning?: string };
type ToolOutput = { output?: string; metadata?: { sessionId?: string }; content?: { type: string; text?: string }[] };

function runGate(payload: object): Promise<Reply> {
  return new Promise<string>((resolve, reject) => {
    const [program, ...args] = command;
    const gate = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"], timeout: timeoutMillis, killSignal: "SIGKILL" });
    let reply = "";
    gate.stdout.setEncoding("utf8").on("data", (text: string) => (reply += text));
    gate.on("error", reject);
    gate.on("close", (code, signal) => (code === 0 ? resolve(reply) : reject(new Error(`it ended with ${signal ?? code}`))));
    // A gate that stops reading has refused the payload, and its reply says so.
    gate.stdin.on("error", () => {});
    gate.stdin.end(JSON.stringify(payload));
  }).then((reply) => JSON.parse(reply || "{}") as Reply);
}

async function rootOf(client: Client, id: string): Promise<string> {
  const { data } = await client.session.get({ path: { id }, throwOnError: true });
  return data.parentID ? rootOf(client, data.parentID) : id;
}

async function messagesOf(client: Client, id: string): Promise<object[]> {
  const { data } = await client.session.messages({ path: { id }, throwOnError: true });
  return data.map(({ info, parts }, index) => ({
    info: { ...info, summary: info.summary === true, system: undefined },
    parts: parts.flatMap((part): object[] => {
      if (part.type === "text") return [part.synthetic ? { ...part, text: part.text.slice(0, outputLength) } : part];
      if (part.type !== "tool" || index < data.length - messagesWithCalls) return [];
      if (part.state.status !== "completed") return [part];
      const { status, input, output, metadata } = part.state;
      const state = { status, input, output: output.slice(0, outputLength), metadata: { exit: metadata.exit, answers: metadata.answers } };
      return [{ ...part, state }];
    }),
  }));
}

export const Autogate: Plugin = async ({ client, directory }) => {
  let mcpServers: string[] = [];
  // Texts that OpenCode is about to store as the user's, each with what the person typed for it.
  const typedFor = new Map<string, string>();

  async function consult(input: { sessionID: string }, output: object, subagent?: string): Promise<Reply> {
    const rootSessionID = await rootOf(client, input.sessionID);
    const sessions = [...new Set([rootSessionID, input.sessionID, subagent ?? input.sessionID])];
    const messages = (await Promise.all(sessions.map((id) => messagesOf(client, id)))).flat();
    return runGate({ directory, rootSessionID, mcpServers, input, output, messages });
  }

  // Only a pending call is held up by a failure, and the next one reports it.
  const ignoreFailure = (): Reply => ({});

  return {
    config: async (config) => {
      mcpServers = Object.keys(config.mcp ?? {}).map((name) => name.replace(/[^\w-]/g, "_"));
    },
    "command.execute.before": async (input, { parts }) => {
      for (const part of parts) if (part.type === "text") typedFor.set(part.text, `/${input.command} ${input.arguments}`);
    },
    "chat.message": async (input, output) => {
      const parts = output.parts.filter((part) => part.type === "text");
      for (const part of parts) {
        if (typedFor.has(part.text)) part.metadata = { ...part.metadata, autogateTyped: typedFor.get(part.text) };
        typedFor.delete(part.text);
      }
      await consult(input, { parts }).catch(ignoreFailure);
    },
    "tool.execute.before": async (input, output) => {
      // A task can resume any session, the person's own too.
      const args = output.args as { task_id?: string; prompt?: string } | undefined;
      if (input.tool === "task" && args?.task_id && args.prompt) typedFor.set(args.prompt, "");
      const failed = (cause: unknown) => `autogate: the gate failed (${String(cause)}), so the call was not checked. The person can run: autogate doctor`;
      const reply = await consult(input, output).catch((cause: unknown): Reply => ({ reason: failed(cause) }));
      if (reply.decision !== "allow" && reply.decision !== "defer") throw new Error(reply.reason ?? failed("no decision"));
    },
    "tool.execute.after": async (input, output: ToolOutput) => {
      const subagent = input.tool === "task" ? output.metadata?.sessionId : undefined;
      const { warning } = await consult(input, output, subagent).catch(ignoreFailure);
      if (!warning) return;
      if (output.content) output.content.push({ type: "text", text: warning });
      else output.output = `${output.output ?? ""}\n\n${warning}`;
    },
  };
};
