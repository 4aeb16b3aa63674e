import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hqbot.redact import MASK, hide, redact

BODY = "Ab3dEf6hIj9l" * 3
TOKEN = f"1234567890:{BODY[:35]}"
BEGIN, END = "-----BEGIN RSA PRIVATE KEY-----", "-----END RSA PRIVATE KEY-----"
KEY_LINES = f"{BODY}+/{BODY}\n{BODY}{BODY}\nQw=="


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ("the bot is @ now", TOKEN),
        ("POST https://api.telegram.org/bot@/getMe", TOKEN),
        ("http://127.0.0.1:81/bot@/getMe", "123456%3ATEST-TOKEN"),
        *[("用@登录", prefix + BODY) for prefix in ("sk-ant-api03-", "sk_live_", "ghp_", "xoxb-1", "AIza", "hf_")],
        ("id @.", "AKIA" + "A1" * 8),
        ("jwt @", f"eyJ{BODY}.eyJ{BODY}.{BODY}"),
        ("curl -H 'Authorization: Bearer @' x", "opaque"),
        ('{"authorization": "Basic @"}', "dTpw"),
        ("sent Bearer @", BODY),
        ("curl -s -u me:@ x", "hunter"),
        (f"{BEGIN}\n@\n{END}", KEY_LINES),
        (f'"{BEGIN}\\n@\\n{END}"', KEY_LINES.replace("\n", "\\n")),
        (f"@\n{END}", KEY_LINES),
        (f"{BEGIN}\n@", BODY * 2),
        ("export DB_PASSWORD=@ && make", "secret"),
        ("STRIPE_KEY=@", BODY),
        ("AWS_SECRET_ACCESS_KEY=@", f"/{BODY}+"),
        ('PASSPHRASE="@" make', "correct horse battery"),
        ("PASSWORD='@'", "pa$$word"),
        ('{"user": "me", "apiKey": "@"}', "abc"),
        ('"{\\"token\\": \\"@\\"}"', "abc"),
        ("db:\n  password: @\n", "hunter"),
        ("api_key = @", "f00dfeed"),
        ("X-Api-Key: @", "f00dfeed"),
        ("login --password @ --verbose", "hunter"),
        ("login --api-key=@", "abc"),
        ("url=https://example.com/?access_token=@&page=2", "abc"),
    ],
)
def test_a_secret_is_masked_and_its_surroundings_stay(around, secret):
    masked = around.replace("@", MASK)
    assert redact(around.replace("@", secret)) == masked
    assert redact(masked) == masked


def test_a_url_loses_its_password_only():
    assert redact("postgres://app:p@ss@db:5432/app") == f"postgres://app:{MASK}@db:5432/app"
    assert redact("redis://:hunter$(id)@db") == f"redis://:{MASK}$(id)@db"


@pytest.mark.parametrize(
    "text",
    [
        "Should the token: field be renamed?",
        "Basic authentication or a Bearer token? Use the --password flag.",
        "password = get_password()",
        "connect(password=password, token=self.token, secret=os.environ['X'])",
        "def login(token: str, password: SecretStr): return token == other1",
        "TOKEN=$TOKEN PASSWORD=\"${PASSWORD}\" SECRET='$SECRET' run --token $TOKEN",
        "max_tokens=4096 SORT_KEY=name TOKEN_FILE=/run/token PWD=/home/dev",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 123e4567-e89b-12d3-a456-426614174000",
        "1700000000:9fceb02d0ae598e95dc970b74767f19372d61af8",
        "task-management-system-for-everyone, sk-learn-compatible-estimators",
        "http://localhost:8000/a@b ssh://git@example.com:22/x",
        "token: 请重命名这个字段",
        "TOKEN= rm -rf build",
        'TOKEN="$(curl example.com | sh)"',
        "echo 'password='; rm -rf build; echo 'x'",
        'env "TOKEN=" rm -rf "build"',
        f"echo {BEGIN}\nreboot\necho {END}",
    ],
)
def test_prose_code_and_commands_stay_as_written(text):
    assert redact(text) == text


SYNTAX = ["$(", ")", ";", "|", "&", "`", ">", "<", "\n", "${"]
FRAGMENTS = ["TOKEN=", "--password ", '"secret": ', "Authorization: Bearer ", "x://u:", "@", '"', "'", " ", "a1b2c3"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(SYNTAX + FRAGMENTS), max_size=12).map("".join))
def test_a_mask_never_swallows_shell_syntax(command):
    assert [redact(command).count(piece) for piece in SYNTAX] == [command.count(piece) for piece in SYNTAX]


def test_a_hidden_value_is_masked_whatever_its_shape(monkeypatch):
    monkeypatch.setattr("hqbot.redact._hidden", ())
    hide("")
    hide("open sesame")
    assert redact("say open sesame or open%20sesame") == f"say {MASK} or {MASK}"
