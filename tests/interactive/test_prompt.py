"""The AI prompt: its keys, commands and history."""

import pytest

from ai_cli.frontends.voice import audio
from tests.interactive.driving import F1, F2, F3, F4, F5, F6, UP
from tests.support.model_server import Raw, answer, as_json, commands, delta
from tests.voice.speech import speak
from tests.voice.test_voice import plug_in


def test_switching_keeps_the_conversation(start, shell, user, server):
    user.configure(f'[provider.localop]\nbase_url = "{server.url}/none"\n')
    window = start(shell).request(answer("Remember the walrus.")).see("walrus")
    window.at_ai().type("/model other\r").see("Using openai other.")
    for key, name in ((F2, "localop"), (F3, "codex"), (F4, "claude")):
        window.at_ai().type(key).see(f"{name} is not ready").at_ai()
        assert "openai other" in window.text().splitlines()[-1]
    window.type(F5).see("Using local").at_ai().type(F1).see("Using openai other.", 2)
    window.request(answer("Still here.")).see("Still here.")
    assert server.requests[-1].body["model"] == "other"
    assert "walrus" in server.requests[-1].text
    window.at_ai().type("/clear\r").see("cleared").request(answer("Anew.")).see("Anew.")
    assert "walrus" not in server.requests[-1].text


def test_commands_and_subcommands(start, user, server):
    window = start("bash", size=(60, 100)).at_ai().type("/help\r").see("flip between")
    window.at_ai().type("/backend\r").see("* openai").at_ai().type("/model\r").see("* gpt-6-luna")
    window.at_ai().type("/backend openrouter\r").see("OPENROUTER_API_KEY")
    window.at_ai().type("/prof").see("list the profiles", 2).type("\t\r").see(
        "ollama"
    ).at_ai().type("/modle\r").see("mean /model?")
    window.at_ai().type("config set min_certainty 55\r").see("min_certainty = 55")

    (user.folder / "sub").mkdir()
    (user.folder / "sub/file").write_text("kept")
    window.approve("cd sub").approve("rm file").at_ai()
    assert not (user.folder / "sub/file").exists()
    window.type("/undo --yes\r").until((user.folder / "sub/file").exists)
    window.approve("export COUNT=x$COUNT").at_ai().type("replay 3\r").asked().type("y\r")
    window.to_shell().type("echo =$COUNT=\r").see("=xx=").type("\x14")

    server.reply(answer("A sentence."))
    for number, text in enumerate(("undo what I didn't mean", "/tmp is full", "exit vim"), 1):
        window.at_ai().type(text + "\r").see("A sentence.", number)
        assert server.requests[-1].text.endswith(text)


def test_editing_history_and_search(start, user, server):
    server.reply(answer("Fine."))
    window = start("bash").at_ai().type("first line\x1b\rsecond line\r").see("Fine.")
    assert "first line\nsecond line" in server.requests[-1].text
    window.at_ai().type("dropped\x03").at_ai().type("other words\r").see("Fine.", 2)
    assert "dropped" not in server.requests[-1].text
    assert len({request.client_port for request in server.requests}) == 1
    window.at_ai().type("\x03").see("again to quit").type("\x03").status()
    assert (user.home / ".ai-cli/prompt-history").stat().st_mode & 0o077 == 0

    window.close()
    window.__init__(user, server, "bash")
    window.at_ai().type(UP).until(lambda: window.row() == "ai> other words")
    window.type("\x03").at_ai().type("\x12second").see("first line")


def test_ctrl_c_cancels_a_streaming_reply(start, server):
    def unfinished():
        yield delta('{"type": "answer", "text": "The first words')
        server.closing.wait()

    window = start("bash").request(Raw(unfinished()), answer("Next.")).see("The first words")
    window.type("\x03").see("Cancelled.").request(answer("Next.")).see("Next.")


def test_a_spoken_request_always_asks(start, user, server):
    plug_in(user, audio.read_recording(str(speak(user.home / "request.wav"))))
    user.configure("[voice]\nengine = 'provider'\n[safety]\nalways_confirm = false\n")
    server.routes["/audio/transcriptions"] = as_json({"text": "list the files"})
    server.reply(commands("ls"))
    start("bash").at_ai().type(F6).see("Enter): list the files").type("\r").asked()


def test_keys_colours_and_system_prompt_are_settings(start, shell, user, server):
    user.configure(
        '[keys]\nflip = "Ctrl+O"\n[theme]\nai_mode = "green"\nshell_mode = "red"\n'
        '[prompt]\nsystem = "Speak like a sailor."\n[history]\nenabled = false\n'
    )
    window = start(shell).request(answer("Aye.")).see("Aye.").at_ai()
    assert "like a sailor" in server.requests[-1].text
    assert "\x1b[32mai>" in window.text("-e")
    window.type("\x0f").at_shell()
    assert "\x1b[31m[shell]" in window.text("-e")
    window.type("\x0f").at_ai()
    assert not (user.home / ".ai-cli/prompt-history").exists()


@pytest.mark.parametrize("setting", ['flip = "ctrl+c"', 'flop = "f9"', 'flip = "f1"'])
def test_a_wrong_key_is_named(user, setting):
    user.configure(f"[keys]\n{setting}\n")
    assert user.spawn().see(f"keys.{setting[:4]}").finish() == 125


def test_no_terminal_is_a_clear_error(user):
    result = user.run(input="some text")
    assert result.returncode == 2
    assert "needs a terminal" in result.stderr
