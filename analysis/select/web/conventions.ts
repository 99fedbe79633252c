/**
 * What languages and libraries do with code that they are handed, as data. Some lists name what
 * is harmless, and a name that they lack only selects more tests. A name that the other lists lack
 * can lose a test, so those err on the long side.
 * @module
 */

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Run when a class is called or subclassed. */
export const CONSTRUCTORS = words(`
  __init__ __new__ __post_init__ __attrs_post_init__ __init_subclass__ __class_getitem__
  __set_name__ __prepare__ constructor
`);

/** Run by a base class or a metaclass when a class statement runs. */
export const CLASS_HOOKS = words("__init_subclass__");

/** Special methods that top-level code is taken not to set off, unless it names them. */
export const LATE_SPECIAL_METHODS = words(`
  __repr__ __str__ __del__ __enter__ __exit__ __aenter__ __aexit__ __aiter__ __anext__ __await__
  __dir__ __html__ __call__
`);

/** Special methods that only copying and pickling call, and the names that show either. */
export const PICKLE_METHODS = words(`
  __reduce__ __reduce_ex__ __getstate__ __setstate__ __getnewargs__ __getnewargs_ex__ __copy__
  __deepcopy__
`);
export const PICKLERS =
  /^(copy|c?pickle|cloudpickle|dill|shelve|joblib|multiprocessing|concurrent|dask|django\.core\.cache)\b/;

/** Methods that outside code calls on any object that has them: files, mappings, promises. */
export const PROTOCOL_METHODS = words(`
  read read1 readinto readline readlines write writelines flush close aclose seek tell fileno isatty
  readable writable seekable closed encoding buffer keys items get send throw fit transform predict
  find_spec load_module exec_module create_module get_source find_module filter persistent_id
  then toJSON toString valueOf next return handleEvent asymmetricMatch length
`);

/** Outside base classes that call nothing of a subclass but its special methods. */
export const PASSIVE_BASES = new RegExp(
  String
    .raw`^(object|abc\.ABC|(typing|typing_extensions)\.(Generic|Protocol)|\w*(Error|Exception|Warning)` +
    "|dict|list|tuple|set|frozenset|str|int|float|bytes|Map|Set|Array)$",
);

/** Outside decorators that wrap or mark what they are given, and keep no list of it. */
export const PASSIVE_DECORATORS = new RegExp(
  "^(property|staticmethod|classmethod|(abc|attrs?|contextlib|dataclasses|enum|functools|typing|" +
    "typing_extensions|unittest|warnings|types|asyncio|asgiref|cachetools|click|deprecated|" +
    "freezegun|hypothesis|jax|markupsafe|mock|numba|parameterized|pydantic|pytest|pytest_asyncio|" +
    String.raw`responses|tenacity|torch|wrapt|rest_framework\.decorators|` +
    String
      .raw`django\.(utils|views|test|db\.transaction|contrib\.(auth|admin\.views)\.decorators))\..*)$`,
);

/** Libraries that check the attributes of a subclass as it is made, or as the application starts. */
export const CHECKING_LIBRARIES = new RegExp(
  String
    .raw`^(django\.(db\.models|forms\.(models\.)?ModelForm|apps|contrib\.(\w+\.)?(admin|models))|` +
    String
      .raw`django_filters|pydantic(_settings)?|\w*sqlalchemy|alchemical|sqlmodel|peewee|tortoise|enum)\b`,
);

/** Outside functions that take any literal of the type that they took before, without raising. */
export const TOTAL_FUNCTIONS = new RegExp(
  String.raw`^((logging\.getLogger|os\.getenv|os\.environ\.get|contextvars\.ContextVar|object|` +
    String
      .raw`property|dict|list|tuple|set|frozenset|Symbol(\.for)?|Map|Set|WeakMap|Object\.freeze)$|` +
    String
      .raw`(typing|typing_extensions|collections\.abc|pathlib|os\.path|pytest\.mark)\.|datetime\.timedelta$|` +
    String
      .raw`(blinker\.(Namespace\(\)\.)?signal|django\.(urls\.reverse_lazy|utils\.translation\.\w*gettext\w*))$|` +
    String.raw`(django\.forms|wtforms|rest_framework\.serializers)\.(fields\.)?\w+Field$)`,
);

/** Outside functions and methods that call a function argument before they return. */
export const EAGER_CALLERS = words(`
  map filter sorted sort min max reduce reduceRight forEach flatMap find findIndex some every from
  replace replaceAll sub groupby groupBy starmap list tuple run Promise call apply mapValues times
  describe suite context each
`);

/** Methods that put their arguments into the object that they are called on. */
export const MUTATORS =
  /^(append|extend|insert|update|push|unshift|put|on|once|use|connect|subscribe|set|add|register)(_|[A-Z]|default$|left$|$)/;

/** Functions that only look at a class that they are given. */
export const CLASS_TESTS = words(
  "isinstance issubclass raises warns assertRaises assertIsInstance",
);

/** Outside functions that read an attribute which a string names. */
export const ATTRIBUTE_READERS = words("getattr hasattr operator.attrgetter operator.methodcaller");

/** Outside names that load or run code which a string names. */
export const LOADERS = new RegExp(
  String.raw`^(__import__|eval|exec|Function|imp|doctest|(node:)?vm)(\.|$)|` +
    String
      .raw`\.(import_module|import_string|importorskip|spec_from_file_location|SourceFileLoader|resolve_name|locate)$`,
);

/** Outside objects that stand for or carry the repository's own, as Flask's `g.user` does. */
export const PROXIES = /\.(g|current_\w+|request|session|local|context|settings)(\.|$)/;

/** Outside names that load a package's entry points. */
export const PLUGIN_LOADERS = /^(pluggy|stevedore)\b|\.(\w*entry_points?|EntryPoint)$/;

/** Outside names that turn annotations into classes, and those that take a fixture's name. */
export const TYPE_READERS =
  /\.(get_type_hints|get_annotations)$|^(injector|dishka|punq|lagom|svcs)\./;
export const FIXTURE_NAMERS = /\b(lazy_fixture|lf|lfc|fixture_ref)$/;

/** Outside names that start a process. */
export const SPAWNERS = new RegExp(
  String
    .raw`^(subprocess|runpy|pexpect|sh|plumbum|os\.(system|popen|exec\w+|spawn\w+)|sys\.executable|` +
    String
      .raw`asyncio\.create_subprocess_\w+|(node:)?(child_process|worker_threads)|execa|tinyexec|` +
    String.raw`cross-spawn|shelljs|zx|Worker|Deno\.(Command|run)|Bun\.spawn\w*)(\.|$)`,
);

/** pytest fixtures that start a process. */
export const SPAWNING_FIXTURES = words("pytester testdir script_runner");

/** Names of Django's test clients. */
const DJANGO_CLIENTS = words(
  "client async_client admin_client Client AsyncClient APIClient",
);

/** Names through which a Django test reaches views with no request that ripple could read. */
export const DJANGO_SERVERS = words("live_server live_server_url resolve get_resolver");

export const DJANGO_ENTRY_NAMES = new Set([...DJANGO_CLIENTS, ...DJANGO_SERVERS]);

/** Outside names that render a template whose name may be computed. */
export const RENDERERS = /^django\.(template|shortcuts\.render|forms\b.*\.Widget)/;

/** Outside names that give a session of SQLAlchemy. */
export const SESSION_MAKERS =
  /^sql(alchemy|model)\..*(Session|session(maker)?)(\.|$)|^(?!sqlalchemy\.)\w*alchem\w*\./;

/** Outside names that start a management command. */
export const COMMAND_RUNNERS = /^django\.core\.management\.(?!base\b|BaseCommand|CommandError)/;

/** Outside names that may find a task by its name. Declaring one and logging do not. */
export const TASK_SENDERS = /^(django_)?celery(?!\.(shared_task|utils|exceptions)\b)/;

/** Decorators after which a function may answer without running. */
export const CACHING_DECORATOR = /cache|memo|lazy|once|reify|singleton/i;

/** Fixtures that a pytest plugin asks for, so that a repository's own replaces the plugin's. */
export const PLUGIN_FIXTURES =
  /^(event_loop\w*|anyio_backend|django_db_\w+|celery_\w+|vcr\w*|browser_\w+|base_url|docker_\w+)$/;

/** pytest-flask's fixtures, which ask for the repository's `app`. */
export const APP_FIXTURES = words("client live_server config");

/** Outside functions that read only the special members of what they are given, as `len` does. */
export const NON_INSPECTORS = new RegExp(
  String
    .raw`^(pytest|unittest|typing|copy|pickle|weakref|functools|itertools|collections|warnings)\.|` +
    String.raw`^django\.(shortcuts|db\.models|contrib\.(admin|auth))\.|^sql(alchemy\w*|model)\.|` +
    String.raw`^(?!(vars|dir|getattr)$)[a-zA-Z]+$`,
);
