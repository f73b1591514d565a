"""Refuses the names that a C function cannot have, because the language or its library has them.

A compiler knows the library's functions without any header. It may warn of one that is defined
anew, or replace a call to it with the library's result.
"""

from retcert.errors import InvalidInputError

_KEYWORDS = """
    alignas alignof asm auto bool break case char const constexpr continue default do double else
    enum extern false float for goto if inline int linux long main nullptr register restrict return
    short signed sizeof static static_assert struct switch thread_local true typedef typeof
    typeof_unqual union unix unsigned void volatile while
"""
_MATHEMATICS = """
    acos acosh asin asinh atan atan2 atanh cabs cacos cacosh carg casin casinh catan catanh cbrt
    ccos ccosh ceil cexp cimag clog conj copysign cos cosh cpow cproj creal csin csinh csqrt ctan
    ctanh drem erf erfc exp exp10 exp2 expm1 fabs fdim finite floor fma fmax fmin fmod frexp gamma
    hypot ilogb isinf isnan j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint
    lround modf nan nearbyint nextafter nexttoward pow pow10 remainder remquo rint round roundeven
    scalb scalbln scalbn signbit significand sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn
"""
_LIBRARY = """
    abort abs aligned_alloc alloca atexit atof atoi atol bcmp bcopy bsearch bzero calloc clock div
    errno exit fclose feclearexcept fegetenv fegetexceptflag fegetround feholdexcept feraiseexcept
    fesetenv fesetexceptflag fesetround fetestexcept feupdateenv fflush ffs fgetc fgets fopen fork
    fprintf fputc fputs fread free fscanf fwrite getc getchar getenv gets imaxabs index isalnum
    isalpha isascii isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper
    iswalnum iswalpha iswblank iswcntrl iswdigit iswgraph iswlower iswprint iswpunct iswspace
    iswupper iswxdigit isxdigit labs llabs longjmp malloc memchr memcmp memcpy memmove memset
    printf putc putchar puts qsort raise rand realloc remove rename rewind rindex scanf setjmp
    signal snprintf sprintf srand sscanf stderr stdin stdout strcat strchr strcmp strcpy strcspn
    strdup strftime strlen strncat strncmp strncpy strndup strpbrk strrchr strspn strstr strtod
    strtof strtok strtol system time toascii tolower toupper towlower towupper vfprintf vfscanf
    vprintf vscanf vsnprintf vsprintf vsscanf
"""
_TAKEN = frozenset(
    [
        *_KEYWORDS.split(),
        *_LIBRARY.split(),
        *(name + suffix for name in _MATHEMATICS.split() for suffix in ("", "f", "l")),
    ]
)


def require_free_c_name(name: str) -> str:
    if name in _TAKEN:
        raise InvalidInputError.at(
            (), f'found "{name}", expected a name that neither C nor its standard library has'
        )
    return name
