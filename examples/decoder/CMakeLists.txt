set(sources main.c model.c plain.c raw_cuda.c token.c)
app_objects(decoder_objects ${sources})
app_program(decoder decoder_objects app_support)
app_tests(decoder decoder --small)
app_explored(decoder 2 ${sources})

# More positions than a group has items, and a width that leaves some lanes with less to do.
app_variant(decoder.many_tokens decoder --small --width 96 --tokens 140)

app_says(decoder.timed 0 "live .* tokens/s.*graph .* tokens/s" decoder --small --rounds 2)
app_says(decoder.help 0 "--width [^\n]*a multiple of 32" decoder --help)
app_says(decoder.odd_width 2 "--width is 8191. give a multiple of 32"
         decoder --layers 256 --width 8191) # before the weights, for which there is no room
app_says(decoder.too_many_tokens 2 "from 1 to 1024" decoder --small --tokens 1025)
app_says(decoder.raw_on_host 2 "--raw needs a CUDA device" decoder --small --raw kernels.ptx)
app_says(decoder.no_number 2 "--layers is \"2x\"" decoder --small --layers 2x)
app_says(decoder.no_value 2 "--layers needs a value" decoder --small --layers)
app_says(decoder.unknown 2 "no setting is named \"--lairs\"" decoder --small --lairs 2)
app_says(decoder.no_device 2 "host:7" decoder --small)
set_tests_properties(app.decoder.no_device PROPERTIES ENVIRONMENT RONDO_DEVICE=host:7)
