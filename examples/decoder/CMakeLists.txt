set(sources main.c model.c plain.c raw_cuda.c token.c)
app_objects(decoder_objects ${sources})
app_program(decoder decoder_objects app_support)
app_tests(decoder decoder --small)
app_explored(decoder 2 ${sources})

# More positions than a group has items, and a width that leaves some lanes with less to do.
app_variant(decoder.many_tokens decoder --small --width 96 --tokens 140)

app_refuses(decoder.odd_width "the width, 100,.* multiples of 32" decoder --small --width 100)
app_refuses(decoder.too_many_tokens "past the limit of 1024" decoder --small --tokens 1025)
app_refuses(decoder.raw_on_host "--raw needs a CUDA device" decoder --small --raw kernels.ptx)
app_refuses(decoder.no_number "--layers is \"2x\"" decoder --small --layers 2x)
app_refuses(decoder.no_value "--layers needs a value" decoder --small --layers)
app_refuses(decoder.unknown "no setting is named \"--lairs\"" decoder --small --lairs 2)
