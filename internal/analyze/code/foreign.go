package code

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/redact"
)

// The libraries that only compute, print, test or serve. The tables say what their few other functions do.
const (
	plainPython = `__future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar cmath codecs collections colorsys concurrent configparser contextlib
		contextvars copy cProfile csv dataclasses datetime decimal difflib dis doctest email enum errno faulthandler fcntl filecmp fnmatch fractions functools gc getopt getpass gettext graphlib
		hashlib heapq hmac html http importlib inspect ipaddress itertools json keyword linecache locale logging math mimetypes multiprocessing numbers operator optparse
		pathlib pdb pkgutil platform plistlib posixpath pprint pstats py_compile queue random re resource secrets select selectors shlex signal site ssl stat statistics string struct sys sysconfig
		tempfile termios textwrap threading time token tokenize tomllib traceback tracemalloc tty types typing unicodedata unittest urllib uuid warnings weakref wsgiref xml zlib zoneinfo glob
		attr attrs black bs4 click colorama cv2 dateutil django docutils dotenv docx faker fastapi flask freezegun hypothesis jax jinja2 jsonschema loguru lxml markdown matplotlib mock mypy networkx
		numpy openpyxl orjson packaging pandas PIL pkg_resources plotly polars pyarrow pydantic pydantic_settings pygments pypdf pytest pytz regex rich ruamel scipy seaborn setuptools sklearn
		starlette statsmodels structlog sympy tabulate tensorflow tiktoken toml tomli tomli_w tomlkit torch tqdm typer typing_extensions uvicorn werkzeug xarray yaml timeit
		altair arrow babel bcrypt bokeh cachetools catboost chardet colorlog cryptography docopt einops fire frontmatter gymnasium humanize jwt librosa lightgbm markdown_it
		markupsafe marshmallow mistune more_itertools msgspec natsort nltk numba passlib pdfplumber pendulum prompt_toolkit pygame PyPDF2 PyQt5 PyQt6 PySide6 rapidfuzz shapely simplejson
		slugify spacy streamlit tenacity termcolor textual tkinter torchvision ujson xgboost xlrd flask_cors flask_login flask_wtf itsdangerous jose rest_framework slowapi wtforms
		accelerate albumentations datasets diffusers evaluate flax geopandas h5py imageio imblearn IPython ipywidgets joblib keras lightning nbformat netCDF4 omegaconf onnx onnxruntime optax
		peft pytorch_lightning safetensors sentence_transformers sentencepiece shap skimage soundfile timm tokenizers torchaudio torchmetrics transformers trl umap`
	plainJavaScript = `assert async_hooks buffer console crypto events module os path perf_hooks process querystring readline stream string_decoder test timers tty url util v8 zlib bun:test
		@babel @faker-js @fastify @hono @jest @nestjs @std @swc @testing-library @vitejs @vue acorn ajv body-parser chai chalk cheerio chokidar commander compression cookie-parser cors csv csv-parse csv-stringify
		date-fns dayjs debug dotenv esbuild eslint express fastify gray-matter handlebars helmet hono inquirer js-yaml jsdom json5 jsonwebtoken kleur koa lodash lodash-es luxon magic-string markdown-it marked
		minimatch minimist mocha moment morgan nanoid next ora papaparse pathe picocolors picomatch pino postcss preact prettier prompts ramda react react-dom rollup rxjs semver sharp sinon supertest svelte
		svgo terser ts-morph typescript uuid valibot vite vitest vue webpack winston yaml yargs zod diagnostics_channel
		@clack @inquirer ansis bcrypt bcryptjs benchmark boxen cac canvas change-case citty cli-table3 consola d3 decimal.js diff docx ejs fast-json-stringify fast-xml-parser graphql highlight.js ini joi
		jose jszip katex meow mime mitata ms mustache nunjucks pdf-lib pngjs pump qs readable-stream remark shiki slugify smol-toml split2 three through2 tinybench toml unified xml2js yup
		@koa connect-flash cookie-session escape-html express-async-errors express-rate-limit express-session express-validator http-errors method-override multer passport passport-local serve-static swagger-ui-express`
)

// clients are known to drive services, programs or other machines, whichever of their functions is called.
const clients = `boto3 aioboto3 botocore googleapiclient azure kubernetes docker stripe github gitlab twilio sendgrid firebase_admin supabase cloudflare digitalocean hvac jira
	sh plumbum paramiko fabric asyncssh ftplib smtplib imaplib xmlrpc pip pyautogui ansible_runner keyring browser_cookie3 kafka pika wandb slack_sdk tweepy praw discord telegram ccxt alpaca
	@google-cloud googleapis @azure @kubernetes dockerode @octokit octokit @slack @sendgrid resend firebase-admin @supabase ssh2 node-ssh nodemailer keytar shelljs kafkajs amqplib`

// outwardVerbs start the names of the functions by which a library changes something elsewhere.
const outwardVerbs = "send post put publish upload deploy push charge refund cancel delete destroy drop purge terminate kill revoke archive invoke notify " +
	"produce enqueue trigger provision reset clean checkout tweet toot reply invite pay buy sell"

// rootOf returns the library that a module belongs to.
func (m *machine) rootOf(module string) string {
	separator := "/"
	if m.lang == Python {
		separator = "."
	}
	root, _, _ := strings.Cut(module, separator)
	return root
}

// noteImport remembers a library that is neither local nor known.
func (m *machine) noteImport(module string) {
	root, plain := m.rootOf(module), plainJavaScript
	if m.lang == Python {
		module, plain = root, plainPython
	}
	local := root == "" || strings.ContainsAny(root[:1], ".~#") || root == "@"
	if !local && !hasWord(plain, root) && !m.hasEffects(module) && !slices.Contains(m.foreign, module) && m.spend(len(m.foreign)) {
		m.foreign = append(m.foreign, module)
	}
}

// foreignLibrary returns the library, of those that no table knows, that a dotted name belongs to.
func (m *machine) foreignLibrary(name string) string {
	for _, library := range m.foreign {
		if rest, ok := strings.CutPrefix(name, library); ok && (rest == "" || rest[0] == '.') {
			return library
		}
	}
	if root, _, member := strings.Cut(name, "."); member && hasWord(clients, root) { // as in a notebook, where another cell imports it
		return root
	}
	return ""
}

// callForeign records a call into such a library. What it returns remembers the library, but not a key that it was given.
func (m *machine) callForeign(library, name string, c *call) *value {
	method := name[strings.LastIndexByte(name, '.')+1:]
	flow := c.flow()
	keyed := slices.ContainsFunc(flow, func(s Source) bool { return s.Kind == FromVariable && redact.SecretName(string(s.Name)) })
	isClient := IsClient(library) || strings.HasSuffix(method, "Client") || strings.HasSuffix(method, "Api") || strings.HasPrefix(name, "google.cloud")
	m.emit(Op{Kind: Foreign, API: name, Service: library, Outward: keyed || isClient || actsOutward(method) || slices.ContainsFunc(c.all(), namesOtherMachine)})
	origin := []Source{{FromLibrary, Text(library)}}
	if result := m.callAnyMethod(unknown(nil), method, c); !keyed {
		return result.carrying(origin)
	}
	return unknown(origin)
}

// IsClient reports whether a library is known to drive a service, programs or other machines.
func IsClient(library string) bool {
	root, _, _ := strings.Cut(library, "/")
	return hasWord(clients, root) || strings.Contains(library, "sdk")
}

// guessOutward records a call whose code is not seen, if its name or an option says that it reaches people, money or a public place.
func (m *machine) guessOutward(name string, c *call) {
	const (
		verbs = "send submit place post create cancel refund capture issue publish push upload delete deliver mail"
		nouns = "mail sms whatsapp notification invit invoice order charge payment payout refund transfer subscription tweet toot statuses campaign newsletter " +
			"tohub toslack admins chat"
	)
	method := name[strings.LastIndexByte(name, '.')+1:]
	verb, uploads := leadingVerb(method), c.option("push_to_hub").isTrue() || reportsElsewhere(c.option("report_to log_with"))
	if c.option("trust_remote_code").isTrue() {
		m.emit(Op{Kind: Eval, API: name, Flow: []Source{{FromNetwork, "a model hub"}}})
	}
	if !uploads && !hasWord(verbs, verb) {
		return
	}
	object := strings.Replace(strings.NewReplacer("post_order", "", "border", "", "recorder", "", "_", "").Replace(strings.ToLower(name)), verb, "", 1)
	named := slices.ContainsFunc(strings.Fields(nouns), func(noun string) bool { return strings.Contains(object, noun) })
	// A record is created or deleted in the project's own models too, so there it takes a service's path.
	isRecord := hasWord("create delete", verb) && !strings.Contains(name, ".") || strings.Contains(name, "objects.")
	named = named || verb == "send" && strings.HasSuffix(object, "message")
	if named && !isRecord || uploads {
		m.emit(Op{Kind: Foreign, API: name, Outward: true})
	}
}

// reportsElsewhere reports whether a trainer is told to log to a service.
func reportsElsewhere(v *value) bool {
	return slices.ContainsFunc(slices.Concat(v.texts(), v.element().texts()), func(t Text) bool {
		return hasWord("all wandb mlflow comet_ml neptune clearml azure_ml dagshub swanlab trackio", string(t))
	})
}

func actsOutward(method string) bool { return hasWord(outwardVerbs, leadingVerb(method)) }

// namesOtherMachine reports whether a value, or one of its fields, is the URL of anything but this machine.
func namesOtherMachine(v *value) bool {
	if v.kind == isObject {
		v = v.element()
	}
	return slices.ContainsFunc(v.texts(), func(t Text) bool {
		scheme, rest, isURL := strings.Cut(t.Prefix(), "://")
		return isURL && nameLength(scheme) == len(scheme) && scheme != "file" && !strings.HasPrefix(rest, "localhost") && !strings.HasPrefix(rest, "127.")
	})
}
