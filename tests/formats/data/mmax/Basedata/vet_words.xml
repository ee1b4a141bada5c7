<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE words SYSTEM "words.dtd">
<words>
<word id="word_1">Zoë</word>
<word id="word_2">met</word>
<word id="word_3">a</word>
<word id="word_4">vet</word>
<word id="word_5">today</word>
<word id="word_6">from</word>
<word id="word_7">Rome</word>
<word id="word_8">.</word>
<word id="word_9">It</word>
<word id="word_10">rained</word>
<word id="word_11">on</word>
<word id="word_12">them</word>
<word id="word_13">and</word>
<word id="word_14">her</word>
<word id="word_15">van</word>
<word id="word_16">.</word>
</words>
